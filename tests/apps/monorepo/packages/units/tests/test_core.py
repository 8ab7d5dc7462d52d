from units import Quantity, to_grams


def test_grams(kilo):
    assert to_grams(kilo) == 1000


def test_label():
    assert Quantity(2, "g").label() == "2 g"
