from tools.files import quota  # noqa: F401
from tools.files.group import cli

__all__ = ["cli"]
