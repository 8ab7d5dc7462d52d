from django.db import models


class ProductQuerySet(models.QuerySet):
    def in_stock(self):
        return self.filter(stock__gt=0)


class Product(models.Model):
    name = models.CharField(max_length=40)
    slug = models.SlugField(blank=True)
    cents = models.IntegerField()
    stock = models.IntegerField(default=1)

    objects = ProductQuerySet.as_manager()

    class Meta:
        ordering = ("name",)

    def __str__(self):
        return self.name

    @property
    def availability(self):
        return "in stock" if self.stock else "sold out"
