def test_total(cart):
    assert cart.total() == 2000


def test_coupon(cart):
    assert cart.total_with_coupon(25) == 1500


def test_receipt(cart):
    assert cart.receipt() == ["$15.00", "$5.00"]
