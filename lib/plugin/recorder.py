"""Records the project's functions that are entered, the files opened and the processes started.

Each event is charged to every open account. Needs Python 3.12.

Only the project's code objects are monitored. An audit hook sees each of them before it can run.
An event fires once, and is armed again when an account opens. `restart_events` would do that in
one call, but it makes all of pytest's own code fire again for every test.

The hooks run inside tests that may have mocked anything, so they use names bound at import, and
leave the file system alone until `finish`.
"""

from __future__ import annotations

import contextlib
import gc
import os
import re
import sys
import weakref
from collections.abc import Callable, Iterable, Iterator
from inspect import CO_OPTIMIZED
from multiprocessing.process import BaseProcess
from os import O_RDWR, O_WRONLY, fsdecode, getcwd
from sys import _current_frames, _getframe
from types import CodeType, FrameType, FunctionType
from typing import Any
from urllib.parse import unquote, urlsplit

from .children import Children
from .probes import is_installed, loaded_files

MONITORING: Any = sys.__dict__["monitoring"]
EVENTS, DISABLE = MONITORING.events, MONITORING.DISABLE
# The others are reserved for debuggers, coverage, profilers and optimizers.
FREE_TOOLS = (4, 3)
PROCESS_EVENTS = ("os.exec", "os.fork", "os.forkpty", "os.posix_spawn", "os.spawn", "os.system")
BY_PRODUCT = re.compile(r"/__pycache__|/\.coverage(\.[^/]*)?$")
# multiprocessing spawns with no audit event.
PROCESS_START = BaseProcess.start.__code__


class Account:
    def __init__(self) -> None:
        self.functions: set[tuple[str, str]] = set()
        self.paths: set[str] = set()  # absolute, not yet normalised; a listed folder ends in "/"
        self.process = False


class Recorder:
    new_account = Account

    def __init__(self, top: str, files: list[str]) -> None:
        self._top = os.path.join(top, "")
        self._files = set(files)
        self._base_names = {name.rpartition("/")[2] for name in files}
        self._file_of: dict[str, str] = {}
        # By id, since equal code in two files compares equal. Holding the code keeps the id valid.
        self._watched: dict[int, tuple[CodeType, tuple[str, str]]] = {}
        self._watched_files: set[str] = set()
        self._fired: dict[int, CodeType] = {}
        self._outside = Account()
        self._shared = [self._outside]
        self._open: tuple[Account, ...] = ()
        self._imports: dict[int, Account] = {}
        self._written: set[str] = set()
        self._read: set[str] = set()
        self._children = Children()
        self._handlers: dict[str, Callable[..., None]] = {}
        self._tool = next((tool for tool in FREE_TOOLS if not MONITORING.get_tool(tool)), 0)
        if self._tool:
            self._start()

    def _start(self) -> None:
        MONITORING.use_tool_id(self._tool, "gerenuk")
        for event, callback in self._callbacks().items():
            MONITORING.register_callback(self._tool, event, callback)
        MONITORING.set_events(self._tool, EVENTS.PY_THROW)  # it has no local form
        self._use_tool_id = MONITORING.use_tool_id
        MONITORING.use_tool_id = self._give_way
        self._handlers.update(dict.fromkeys(PROCESS_EVENTS, self._on_process))
        self._handlers.update(
            {
                "exec": self._on_exec,
                "function.__new__": self._on_exec,
                "object.__setattr__": self._on_setattr,
                "open": self._on_open,
                "sqlite3.connect": self._on_database,
                "ctypes.dlopen": self._on_open,
                "os.listdir": self._on_list,
                "os.scandir": self._on_list,
                "subprocess.Popen": self._on_popen,
            }
        )
        handlers, stop = self._handlers, self.stop

        def audit(event: str, arguments: tuple[Any, ...]) -> None:
            if event in handlers:
                try:
                    handlers[event](*arguments)
                except Exception:  # noqa: BLE001 (it would surface in the test)
                    stop()

        sys.addaudithook(audit)
        self._watch_loaded_code()
        self._arm(PROCESS_START)

    def _callbacks(self) -> dict[int, Callable[..., object]]:
        return {
            EVENTS.PY_START: self._on_start,
            EVENTS.PY_RESUME: self._on_start,
            EVENTS.PY_THROW: self._on_throw,
            EVENTS.PY_RETURN: self._on_module_end,
        }

    def stop(self) -> None:
        """Give the tool id back. A recording that stops before `finish` is void."""
        tool, self._tool = self._tool, 0
        if not tool:
            return
        self._handlers.clear()
        if MONITORING.use_tool_id == self._give_way:
            MONITORING.use_tool_id = self._use_tool_id
        if MONITORING.get_tool(tool) == "gerenuk":
            MONITORING.set_events(tool, 0)
            for code in [PROCESS_START, *(code for code, _ in list(self._watched.values()))]:
                MONITORING.set_local_events(tool, code, 0)
            for event in self._callbacks():
                MONITORING.register_callback(tool, event, None)
            MONITORING.free_tool_id(tool)

    def _give_way(self, tool: int, name: str, /) -> None:
        if tool == self._tool:
            self.stop()
        self._use_tool_id(tool, name)

    def _check_tool(self) -> None:
        if self._tool and (
            MONITORING.get_tool(self._tool) != "gerenuk"
            or MONITORING.get_events(self._tool) != EVENTS.PY_THROW
        ):
            self.stop()

    # Accounts

    def new_shared_account(self) -> Account:
        """Return an account that is charged to every test."""
        self._shared.append(Account())
        return self._shared[-1]

    def open(self, account: Account) -> None:
        if account not in self._open:
            self._open += (account,)
            self._rearm()

    def close(self, account: Account) -> None:
        if account in self._open:
            self._open = tuple(other for other in self._open if other is not account)
            if not self._open:
                self._rearm()

    def begin_test(self, account: Account) -> None:
        if self._open != (account,):
            self._close_all()
            self.open(account)
        account.process |= self._children.any_alive()

    def end_test(self) -> None:
        self._check_tool()
        self._close_all()
        # A loop in another thread was entered once, and may serve any later test.
        if len(frames := _current_frames()) > 1:
            for frame in frames.values():
                for code in (caller.f_code for caller in _stack(frame)):
                    self._charge(code, (self._outside,))

    def _close_all(self) -> None:
        """An import that raised never closed its account."""
        self._open = ()
        self._imports.clear()
        self._rearm()

    def _accounts(self) -> tuple[Account, ...]:
        return self._open or (self._outside,)

    # Functions

    def _project_file(self, path: str) -> str:
        """Return the project's name for a file, or "" if it is not the project's."""
        if path not in self._file_of:
            found = ""
            if path.rpartition("/")[2] in self._base_names and not is_installed(path):
                found = next((n for n in self._names(path) if n in self._files), "")
            if not path.startswith("/"):
                return found
            self._file_of[path] = found
        return self._file_of[path]

    def _names(self, path: str) -> Iterator[str]:
        """Yield what the path is from the top, as written and then without symlinks."""
        for resolve in (os.path.abspath, os.path.realpath):
            if (resolved := resolve(path) + "/").startswith(self._top):
                yield resolved[len(self._top) : -1]

    def _watch_loaded_code(self) -> None:
        """Plugins were imported before us, and any of their functions may have run."""
        loaded = set(map(self._project_file, loaded_files())) - {""}
        self._watched_files |= loaded
        for function in gc.get_objects() if loaded else ():
            if type(function) is FunctionType:
                self._watch(function.__code__, self._project_file(function.__code__.co_filename))
        for code, _ in list(self._watched.values()):
            self._charge(code, (self._outside,))

    def _on_exec(self, code: object) -> None:
        if not isinstance(code, CodeType) or id(code) in self._watched:
            return
        path = code.co_filename
        caller = _getframe(1).f_back
        # pytest's cached bytecode names the place where the checkout used to be.
        if caller and caller.f_code.co_qualname == "AssertionRewritingHook.exec_module":
            path = caller.f_locals["module"].__spec__.origin
        self._watch(code, self._project_file(path))

    def _on_setattr(self, _owner: object, name: str, value: object) -> None:
        if name == "__code__":
            self._on_exec(value)

    def _watch(self, code: CodeType, file: str) -> None:
        if not file:
            return
        self._watched_files.add(file)
        self._watched[id(code)] = (code, (file, code.co_qualname.partition(".<locals>")[0]))
        self._arm(code)
        for constant in code.co_consts:
            if type(constant) is CodeType:
                self._watch(constant, file)

    def _arm(self, code: CodeType) -> None:
        other = EVENTS.PY_RETURN if code.co_name == "<module>" else EVENTS.PY_RESUME
        MONITORING.set_local_events(self._tool, code, EVENTS.PY_START | other)

    def _rearm(self) -> None:
        try:
            while self._fired and self._tool:
                _, code = self._fired.popitem()
                MONITORING.set_local_events(self._tool, code, 0)
                self._arm(code)
        except (ValueError, KeyError):  # a test freed our tool id, or a thread raced us
            self.stop()

    def _on_start(self, code: CodeType, _offset: int) -> object:
        if code is PROCESS_START:
            self._on_process()
            return None
        if code.co_name == "<module>":
            # What a module computes at import, it keeps for all later tests. A script does not.
            if self._open and _getframe(1).f_globals.get("__name__") != "__main__":
                self._imports[id(code)] = self.new_shared_account()
                self.open(self._imports[id(code)])
            return None
        accounts, key = self._open, id(code)
        self._charge(code, accounts or (self._outside,))
        # Another thread may open an account at any call, so there is none from here to the end.
        if accounts is not self._open:
            return None
        self._fired[key] = code
        return DISABLE

    def _on_throw(self, code: CodeType, _offset: int, _error: BaseException) -> None:
        self._charge(code, self._accounts())

    def _on_module_end(self, code: CodeType, _offset: int, _value: object) -> None:
        if account := self._imports.pop(id(code), None):
            self.close(account)

    def _charge(self, code: CodeType, accounts: tuple[Account, ...]) -> None:
        if (watched := self._watched.get(id(code))) and code.co_flags & CO_OPTIMIZED:
            for account in accounts:
                account.functions.add(watched[1])

    # Files and processes

    def _on_open(self, path: Any, _mode: object = None, flags: int = 0) -> None:
        # rmtree opens names relative to a descriptor, which the event does not show.
        caller = _getframe(1).f_back
        if not (name := _absolute(path)) or (caller and "_rmtree" in caller.f_code.co_name):
            return
        if flags & (O_WRONLY | O_RDWR):
            self._written.add(name)
        if not flags & O_WRONLY:
            self._charge_path(name)

    def _on_database(self, path: Any) -> None:
        is_uri = isinstance(path, str) and path.startswith("file:")
        self._on_open(unquote(urlsplit(path).path) if is_uri else path)

    def _on_list(self, path: Any) -> None:
        if name := _absolute("." if path is None else path):
            self._charge_path(name + "/")

    def _charge_path(self, path: str) -> None:
        is_search = path.endswith((".py", ".pyc", "/"))
        if (is_search or not self._open) and self._is_machinery(is_search):
            return
        for account in self._accounts():
            account.paths.add(path)

    def _is_machinery(self, is_search: bool) -> bool:
        """Whether Python or pytest is only looking for modules and tests, or reading them."""
        for frame in _stack(_getframe(1)):
            if id(frame.f_code) in self._watched:
                return False
            name = frame.f_code.co_filename
            if is_search and name.startswith("<frozen importlib"):
                return True
            if not self._open and name.endswith("/_pytest/doctest.py"):
                return True
        return is_search and not self._open

    def _on_process(self, *_: object) -> None:
        for account in self._accounts():
            account.process = True

    def _on_popen(self, *_: object) -> None:
        self._on_process()
        caller = _getframe(1).f_back
        with contextlib.suppress(TypeError):  # the event was raised by something else
            self._children.add(weakref.ref(caller and caller.f_locals.get("self")))

    # Results

    def _project_paths(self, paths: Iterable[str]) -> set[str]:
        found = set()
        for path in paths:
            if not BY_PRODUCT.search(path) and not is_installed(path):
                for name in self._names(path):
                    # Hidden folders that git ignores hold the caches of tools.
                    if name in self._files or "/." not in "/" + name.rpartition("/")[0]:
                        found.add(name + "/" if path.endswith("/") else name)
        return found

    def outputs(self) -> list[str]:
        """Return what the run wrote in the checkout, outside the project's files."""
        return sorted(self._project_paths(self._written) - self._files)

    def inputs(self) -> list[str]:
        """Return what the run only read there. Call `finish` first."""
        return sorted(self._read.difference(self._files, self.outputs()))

    def finish(self, tests: dict[str, list[Account]]) -> dict[str, Any] | None:
        """Return the recording as lib/state/journal.hpp reads it, or None if it has a gap."""
        self._check_tool()
        is_whole = bool(self._tool)
        self.stop()
        loaded = {file for file in map(self._project_file, loaded_files()) if file.endswith(".py")}
        if not is_whole or not loaded <= self._watched_files:
            return None
        functions: dict[tuple[str, str], int] = {}
        files: dict[str, int] = {}
        resolved: dict[str, set[str]] = {}

        def observe(accounts: list[Account]) -> dict[str, Any]:
            entered = set().union(*(account.functions for account in accounts))
            # Compiled templates have code too, and running it is a use of their file.
            opened = {file for file, _ in entered if not file.endswith(".py")}
            for path in set().union(*(account.paths for account in accounts)):
                if path not in resolved:
                    resolved[path] = self._project_paths([path])
                opened |= resolved[path]
            fields = {
                "functions": _gaps(entered, functions),
                "files": _gaps(opened, files),
                "process": any(account.process for account in accounts),
            }
            return {name: value for name, value in fields.items() if value}

        at_import = observe(self._shared)
        observed = [{"test": test, **observe(accounts)} for test, accounts in tests.items()]
        self._read = set(files)
        return {
            "function_files": [file for file, _ in functions],
            "function_names": [name for _, name in functions],
            "files": list(files),
            "at_import": at_import,
            "tests": observed,
        }


def _stack(frame: FrameType | None) -> Iterator[FrameType]:
    while frame:
        yield frame
        frame = frame.f_back


def _absolute(path: Any) -> str:
    """Return "" for a descriptor, or when the current folder is gone."""
    try:
        name: str = fsdecode(path)
        if not name or "\0" in name or name.startswith("<") or name == ":memory:":
            return ""
        return name if name.startswith("/") else f"{getcwd()}/{name}"
    except (TypeError, OSError):
        return ""


def _gaps(members: set[Any], numbers: dict[Any, int]) -> str:
    """Number the members, and write each as its distance from the one before."""
    for member in sorted(members.difference(numbers)):
        numbers[member] = len(numbers)
    ordered = sorted(map(numbers.__getitem__, members))
    return " ".join(str(number - before) for before, number in zip([0, *ordered], ordered))
