def test_create(client):
    note = {"title": " Milk ", "tags": [{"label": "errands"}]}
    response = client.post("/notes", json=note, headers={"X-User": "ann"})
    assert response.status_code == 201
    assert response.json() == note | {"title": "Milk", "length": 4}


def test_anonymous(client):
    assert client.post("/notes", json={"title": "Milk"}).status_code == 401


def test_read(client):
    response = client.get("/notes/0")
    assert response.json()["title"] == "Welcome"
    assert response.headers["Cache-Control"] == "no-store"


def test_missing(client):
    assert client.get("/notes/7").status_code == 404


def test_openapi(client):
    schema = client.get("/openapi.json").json()
    assert schema["paths"]["/notes"]["post"]["description"] == "Store a note."
    assert schema["components"]["schemas"]["NoteIn"]["description"].startswith("A note")
