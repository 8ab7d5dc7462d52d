"""What a function's instructions say that it can do."""

from __future__ import annotations

import re
from opcode import opmap
from types import CodeType


def _any_of(*prefixes: str) -> bytes:
    codes = [code for name, code in opmap.items() if name.startswith(prefixes) and code < 256]
    return b"[" + re.escape(bytes(codes)) + b"]"


BRANCH = re.compile(_any_of("POP_JUMP_", "FOR_ITER", "CHECK_EXC_MATCH", "WITH_EXCEPT_START"))
STORE = _any_of("STORE_ATTR", "STORE_SUBSCR", "STORE_SLICE", "STORE_GLOBAL", "STORE_DEREF")
# Zeros are the interpreter's caches.
CALL_FOR_EFFECT = _any_of("CALL", "END_SEND") + b"\0*" + _any_of("POP_TOP")
WRITE = re.compile(STORE + b"|" + CALL_FOR_EFFECT)


def branches(code: CodeType) -> bool:
    return bool(BRANCH.search(code.co_code[::2]))


def writes(code: CodeType) -> bool:
    return bool(WRITE.search(code.co_code[::2]))
