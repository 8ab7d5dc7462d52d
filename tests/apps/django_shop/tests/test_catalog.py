from django.core.management import call_command
from django.test import TestCase

from catalog.forms import ProductForm
from catalog.models import Product


def test_slug(tea):
    assert tea.slug == "green-tea"


def test_order(tea):
    assert Product.objects.first().name == "Gift card"


def test_form():
    assert list(ProductForm({"name": "Air", "cents": 0}).errors) == ["cents"]


def test_restock(tea):
    call_command("restock")
    tea.refresh_from_db()
    assert tea.stock == 10


class SpiceTests(TestCase):
    fixtures = ("spices",)

    def test_loaded(self):
        self.assertEqual(Product.objects.get(name="Pepper").cents, 150)
