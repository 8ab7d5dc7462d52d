import pytest

from worker.app import app


@pytest.fixture
def tasks():
    app.loader.import_default_modules()
    return app.tasks
