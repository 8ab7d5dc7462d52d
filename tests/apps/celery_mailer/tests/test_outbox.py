from mail.outbox import domain


def test_domain():
    assert domain("ann@example.org") == "example.org"
