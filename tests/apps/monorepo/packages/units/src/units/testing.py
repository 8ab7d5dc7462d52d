import pytest

from units import Quantity


@pytest.fixture
def kilo():
    return Quantity(1, "kg")
