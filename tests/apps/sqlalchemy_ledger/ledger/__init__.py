from ledger import entries, events  # noqa: F401
