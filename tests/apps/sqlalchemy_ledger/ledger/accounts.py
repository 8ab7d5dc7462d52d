from sqlalchemy.ext.hybrid import hybrid_property
from sqlalchemy.orm import Mapped, mapped_column, relationship, validates

from ledger.base import Base, Code


def home_currency():
    return "eur"


class Account(Base):
    owner: Mapped[str]
    note: Mapped[str | None]
    balance: Mapped[int] = mapped_column(default=0)
    currency: Mapped[str] = mapped_column(Code, default=home_currency)
    entries = relationship("Entry", cascade="all, delete-orphan")

    @validates("owner")
    def tidy_owner(self, key, owner):
        return owner.title()

    @hybrid_property
    def overdrawn(self):
        return (self.balance or 0) < 0

    @overdrawn.inplace.expression
    @classmethod
    def _overdrawn_in_sql(cls):
        return cls.balance < 0
