import pytest
from shop.cart import Cart


@pytest.fixture
def cart():
    cart = Cart()
    cart.add(1500)
    cart.add(500)
    return cart
