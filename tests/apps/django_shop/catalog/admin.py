from django.contrib import admin

from catalog.models import Product


@admin.register(Product)
class ProductAdmin(admin.ModelAdmin):
    list_display = ("name", "stock_value")

    def stock_value(self, product):
        return f"{product.cents * product.stock} cents"
