import pytest
from sqlalchemy import create_engine
from sqlalchemy.orm import Session

from ledger.base import Base


@pytest.fixture
def session():
    engine = create_engine("sqlite://")
    Base.metadata.create_all(engine)
    with Session(engine) as opened:
        yield opened
    engine.dispose()
