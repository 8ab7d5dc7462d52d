"""Records the project's functions that are entered, the files opened and the processes started.

Each event is charged to every open account, to the innermost module that is being imported, and to
the stores that are being filled. Needs Python 3.12.

Only the project's code objects are monitored. An audit hook sees each of them before it can run.
An event fires once, and is armed again when another account may want it. `restart_events` would do
that in one call, but it makes all of pytest's own code fire again for every test.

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
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from multiprocessing.process import BaseProcess
from os import O_RDWR, O_WRONLY, fsdecode, getcwd
from sys import _current_frames, _getframe
from types import CodeType, FrameType, FunctionType
from typing import Any
from urllib.parse import unquote, urlsplit

from .accounts import EXACT_CALLS, Account, Stores
from .children import Children
from .probes import is_installed, loaded_files
from .recording import Recording
from .watched import EVENTS, MONITORING, STARTS, Watched

DISABLE = MONITORING.DISABLE
GLOBAL_EVENTS = EVENTS.PY_THROW | EVENTS.PY_UNWIND  # they have no local form
# The others are reserved for debuggers, coverage, profilers and optimizers.
FREE_TOOLS = (4, 3)
PROCESS_EVENTS = ("os.exec", "os.fork", "os.forkpty", "os.posix_spawn", "os.spawn", "os.system")
BY_PRODUCT = re.compile(r"/__pycache__|/\.coverage(\.[^/]*)?$")
# multiprocessing spawns with no audit event.
PROCESS_START = BaseProcess.start.__code__


class Recorder:
    new_account = Account

    def __init__(self, top: str, files: list[str], stores: list[dict[str, Any]]) -> None:
        self._top = os.path.join(top, "")
        self._files = set(files)
        self._base_names = {name.rpartition("/")[2] for name in files}
        self._file_of: dict[str, str] = {}
        # By id, since equal code in two files compares equal. Holding the code keeps the id valid.
        self._watched: dict[int, Watched] = {}
        self._watched_files: set[str] = set()
        self._fired: list[Watched] = []
        self._outside = Account()
        self._shared = [self._outside]
        self._open: tuple[Account, ...] = ()
        self._modules: defaultdict[str, Account] = defaultdict(Account)
        self._importing: dict[FrameType, Account] = {}
        self._stores = Stores(stores)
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
        MONITORING.set_events(self._tool, GLOBAL_EVENTS)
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
        MONITORING.set_local_events(self._tool, PROCESS_START, STARTS)

    def _callbacks(self) -> dict[int, Callable[..., object]]:
        return {
            EVENTS.PY_START: self._on_start,
            EVENTS.PY_RESUME: self._on_start,
            EVENTS.PY_THROW: self._on_throw,
            EVENTS.PY_RETURN: self._on_end,
            EVENTS.PY_YIELD: self._on_end,
            EVENTS.PY_UNWIND: self._on_end,
        }

    def stop(self) -> None:
        """Give the tool id back. A recording that stops before `finish` is void."""
        tool, self._tool = self._tool, 0
        if not tool:
            return
        self._handlers.clear()
        self._stores.running.clear()
        self._stores.running_first.clear()
        if MONITORING.use_tool_id == self._give_way:
            MONITORING.use_tool_id = self._use_tool_id
        if MONITORING.get_tool(tool) == "gerenuk":
            MONITORING.set_events(tool, 0)
            for code in [PROCESS_START, *(each.code for each in list(self._watched.values()))]:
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
            or MONITORING.get_events(self._tool) != GLOBAL_EVENTS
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
        self._open = ()
        self._stores.end_test()
        self._rearm()

    def _accounts(self) -> tuple[Account, ...]:
        """What a module computes at import, it keeps for all later tests."""
        outside = (self._outside,) if self._importing or not self._open else ()
        return (*self._open, *outside, *self._stores.filling())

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
        if path.removeprefix(self._top) in self._files and path.startswith(self._top):
            yield path[len(self._top) :]  # with no call to what a test may have mocked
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
        for watched in list(self._watched.values()):
            self._charge(watched.code, (self._outside,))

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
        function = (file, code.co_qualname)
        watched = Watched(code, function, self._stores.of(function))
        self._watched[id(code)] = watched
        MONITORING.set_local_events(self._tool, code, watched.events)
        for constant in code.co_consts:
            if type(constant) is CodeType:
                self._watch(constant, file)

    def _rearm(self) -> None:
        set_events, tool, fired = MONITORING.set_local_events, self._tool, self._fired
        try:
            while fired and tool:
                watched = fired.pop()
                watched.has_fired = False
                set_events(tool, watched.code, watched.events & ~STARTS)
                set_events(tool, watched.code, watched.events)
        except (ValueError, IndexError):  # a test freed our tool id, or a thread raced us
            self.stop()

    def _on_start(self, code: CodeType, _offset: int) -> object:
        accounts, stores, watched = self._open, self._stores, self._watched.get(id(code))
        if not watched or not watched.is_function:
            self._on_other_start(code, _getframe(1))
            return None
        store = watched.store
        is_followed = store is not None and stores.enter(store, _getframe(1))
        if watched.is_new:
            self._on_first_call(watched, _getframe(1))
        elif store and store.calls <= EXACT_CALLS:
            self._rearm()
        if not watched.has_fired:
            own = (*accounts, self._importer(_getframe(1))) if self._importing else accounts
            for account in own or (self._outside,):
                account.functions.add(watched.function)
            if stores.running or stores.running_first or stores.unfollowed:
                for account in stores.filling():
                    account.functions.add(watched.function)
            self._fired.append(watched)
            # Another thread may open an account at any call, so there is none from here to the end.
            if accounts is not self._open:
                return None
            watched.has_fired = True
        return None if is_followed else DISABLE

    def _on_first_call(self, watched: Watched, frame: FrameType) -> None:
        watched.is_new = False
        self._rearm()
        self._stores.running_first[frame] = self._stores.first_calls.setdefault(
            watched.function, Account()
        )

    def _on_other_start(self, code: CodeType, frame: FrameType) -> None:
        if code is PROCESS_START:
            self._on_process()
        # A script keeps nothing for later tests.
        is_import = code.co_name == "<module>" and frame.f_globals.get("__name__") != "__main__"
        if is_import and (watched := self._watched.get(id(code))):
            self._importing[frame] = self._modules[watched.function[0]]
            self._rearm()

    def _importer(self, frame: FrameType) -> Account:
        return next(filter(None, map(self._importing.get, _stack(frame))), self._outside)

    def _on_throw(self, code: CodeType, _offset: int, _error: BaseException) -> None:
        if watched := self._watched.get(id(code)):
            if watched.store:
                self._stores.enter(watched.store, _getframe(1))
            self._charge(code, self._accounts())

    def _on_end(self, code: CodeType, _offset: int, _value: object) -> None:
        if self._stores.running:
            self._stores.running.pop(_getframe(1), None)
        if self._stores.running_first and _getframe(1) in self._stores.running_first:
            del self._stores.running_first[_getframe(1)]
            watched = self._watched[id(code)]
            watched.choose_events()
            with contextlib.suppress(ValueError):  # a test freed our tool id
                MONITORING.set_local_events(self._tool, code, watched.events)
        if self._importing and _getframe(1) in self._importing:
            del self._importing[_getframe(1)]
            self._rearm()

    def _charge(self, code: CodeType, accounts: tuple[Account, ...]) -> None:
        if (watched := self._watched.get(id(code))) and watched.is_function:
            for account in accounts:
                account.functions.add(watched.function)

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
        """Return the recording, or None if it has a gap.

        A test's own account comes before those that it shares.
        """
        self._check_tool()
        is_whole = bool(self._tool)
        self.stop()
        loaded = {file for file in map(self._project_file, loaded_files()) if file.endswith(".py")}
        if not is_whole or not loaded <= self._watched_files:
            return None
        recording = Recording(self._project_paths)
        recording.add_owners(self._shared, self._modules, tests)
        recording.add_insides(self._stores, self._watched.values())
        self._read = set(recording.files)
        return recording.fields()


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
