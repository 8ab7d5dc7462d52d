from recipes.core import shopping_list, weight


def test_weight(kilo):
    assert weight([kilo, kilo]) == 2000


def test_shopping_list(kilo):
    assert shopping_list([kilo]) == ["1 kg"]
