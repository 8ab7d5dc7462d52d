from django.db import migrations


def add_gift_card(apps, schema_editor):
    apps.get_model("catalog", "Product").objects.create(name="Gift card", cents=2000)


class Migration(migrations.Migration):
    dependencies = (("catalog", "0001_initial"),)
    operations = (migrations.RunPython(add_gift_card),)
