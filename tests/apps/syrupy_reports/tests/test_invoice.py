from reports import Invoice, heading


def test_invoice(snapshot):
    assert vars(Invoice(100)) == snapshot


def test_attributes(snapshot):
    assert Invoice(100) == snapshot(matcher=public_attributes)


def test_heading(snapshot):
    assert heading("sales") == snapshot


def public_attributes(data, path):
    if isinstance(data, Invoice):
        return {name: getattr(data, name) for name in dir(data) if not name.startswith("_")}
    return data
