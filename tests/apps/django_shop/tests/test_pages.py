def test_list(client, tea):
    page = client.get("/products/").text
    assert "<h1>Corner Shop</h1>" in page
    assert "<li>Green tea: 2.50 EUR, in stock</li>" in page


def test_count(client, tea):
    assert client.get("/products/count/").json() == {"products": 2}


def test_header(client):
    assert client.get("/nowhere/")["X-Shop"] == "open"


def test_admin(admin_client, tea):
    assert "500 cents" in admin_client.get("/admin/catalog/product/").text
