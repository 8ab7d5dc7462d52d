import pytest
from fastapi.testclient import TestClient

from notes.main import app


@pytest.fixture
def client():
    with TestClient(app) as running:
        yield running
