from sqlalchemy import event
from sqlalchemy.orm import Session

from ledger.accounts import Account


@event.listens_for(Account, "before_insert")
def opening_balance(mapper, connection, account):
    account.balance = sum(entry.cents for entry in account.entries)


def count_commit(session):
    session.info["commits"] = session.info.get("commits", 0) + 1


event.listen(Session, "after_commit", count_commit)
