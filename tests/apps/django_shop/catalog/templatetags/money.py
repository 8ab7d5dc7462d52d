from django import template

register = template.Library()


@register.filter(name="euros")
def format_cents(cents):
    return f"{cents / 100:.2f} EUR"
