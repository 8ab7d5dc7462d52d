from django.db.models.signals import pre_save
from django.dispatch import receiver
from django.utils.text import slugify


@receiver(pre_save, sender="catalog.Product")
def fill_slug(instance, **kwargs):
    instance.slug = slugify(instance.name)
