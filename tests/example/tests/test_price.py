from shop.price import discounted, label


def test_discounted():
    assert discounted(1000, 10) == 900


def test_label():
    assert label(1205) == "$12.05"
