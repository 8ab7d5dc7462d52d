from django.http import JsonResponse
from django.views.generic import ListView

from catalog.models import Product


class ProductList(ListView):
    def get_queryset(self):
        return Product.objects.in_stock()


def count(request):
    return JsonResponse({"products": Product.objects.count()})
