from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True
    operations = (
        migrations.CreateModel(
            name="Product",
            fields=[
                ("id", models.BigAutoField(primary_key=True)),
                ("name", models.CharField(max_length=40)),
                ("slug", models.SlugField(blank=True)),
                ("cents", models.IntegerField()),
                ("stock", models.IntegerField(default=1)),
            ],
            options={"ordering": ("name",)},
        ),
    )
