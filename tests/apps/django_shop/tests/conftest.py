import pytest

from catalog.models import Product


@pytest.fixture
def tea(db):
    return Product.objects.create(name="Green tea", cents=250, stock=2)
