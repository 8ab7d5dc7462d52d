import pytest
from sqlalchemy import inspect, select

from ledger.accounts import Account
from ledger.entries import Entry


@pytest.fixture
def account(session):
    created = Account(owner="ann", entries=[Entry(cents=-50)])
    session.add(created)
    session.commit()
    return created


def test_stored(account):
    assert (account.owner, account.currency, account.balance) == ("Ann", "EUR", -50)


def test_overdrawn(session, account):
    assert account.overdrawn
    assert session.scalars(select(Account).where(Account.overdrawn)).all() == [account]


def test_tables(session):
    assert inspect(session.bind).get_table_names() == ["account", "entry"]


def test_commits(session):
    session.commit()
    assert session.info == {"commits": 1}
