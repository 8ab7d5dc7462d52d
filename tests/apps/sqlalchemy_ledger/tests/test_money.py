from ledger.money import euros


def test_euros():
    assert euros(150) == "1.50"
