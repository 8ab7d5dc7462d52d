"""One of the project's code objects: what its instructions can do, and which events it needs."""

from __future__ import annotations

import re
import sys
from inspect import CO_ASYNC_GENERATOR, CO_GENERATOR, CO_OPTIMIZED
from opcode import opmap
from types import CodeType
from typing import Any

from .accounts import Function, Store

MONITORING: Any = sys.__dict__["monitoring"]
EVENTS = MONITORING.events
STARTS = EVENTS.PY_START | EVENTS.PY_RESUME


def _any_of(*prefixes: str) -> bytes:
    codes = [code for name, code in opmap.items() if name.startswith(prefixes) and code < 256]
    return b"[" + re.escape(bytes(codes)) + b"]"


BRANCH = re.compile(_any_of("POP_JUMP_", "FOR_ITER", "CHECK_EXC_MATCH", "WITH_EXCEPT_START"))
STORE = _any_of("STORE_ATTR", "STORE_SUBSCR", "STORE_SLICE", "STORE_GLOBAL", "STORE_DEREF")
# Zeros are the interpreter's caches.
CALL_FOR_EFFECT = _any_of("CALL", "END_SEND") + b"\0*" + _any_of("POP_TOP")
WRITE = re.compile(STORE + b"|" + CALL_FOR_EFFECT)


class Watched:
    __slots__ = ("code", "events", "function", "has_fired", "is_function", "is_new", "store")

    def __init__(self, code: CodeType, function: Function, store: Store | None) -> None:
        self.code = code
        self.function = function
        self.is_function = bool(code.co_flags & CO_OPTIMIZED)  # not a module or a class's body
        self.store = store if self.is_function else None
        self.has_fired = False
        # Until its first call, if it can choose to skip some work.
        self.is_new = self.is_function and not code.co_name.startswith("test") and self._has(BRANCH)
        self.choose_events()

    def choose_events(self) -> None:
        is_followed = self.store or self.is_new
        self.events = STARTS
        if is_followed or self.code.co_name == "<module>":
            self.events |= EVENTS.PY_RETURN
        # A coroutine stays at its await while other tasks work for it.
        if is_followed and self.code.co_flags & (CO_GENERATOR | CO_ASYNC_GENERATOR):
            self.events |= EVENTS.PY_YIELD

    def writes(self) -> bool:
        return self._has(WRITE)

    def _has(self, instructions: re.Pattern[bytes]) -> bool:
        return bool(instructions.search(self.code.co_code[::2]))
