from notes.schemas import Tag
from notes.text import excerpt


def test_tag():
    assert Tag(label="home").model_dump() == {"label": "home"}


def test_excerpt():
    assert excerpt("Welcome") == "Welco"
