from shipping import postage


def test_postage():
    assert postage(100) == 300
