from sqlalchemy import ForeignKey
from sqlalchemy.orm import Mapped, mapped_column

from ledger.base import Base


class Entry(Base):
    account_id: Mapped[int] = mapped_column(ForeignKey("account.id"))
    cents: Mapped[int]
