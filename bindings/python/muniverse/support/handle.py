"""A native environment's life: opened when first needed, used by one thread at a time, and closed at exit."""

import contextlib
import os
import threading
import warnings
import weakref
from collections.abc import Callable, Iterator
from typing import Generic, TypeVar

from .._native import Env, VecEnv
from ..errors import CallError, ClosedError

Native = TypeVar("Native", bound=Env | VecEnv)
Result = TypeVar("Result")


_CLOSED = "this environment is closed; open a new one"
_calling = threading.local()


def check_not_closed() -> None:
    """The native module asks this while it waits, so that closing ends a call that hangs."""
    handle = getattr(_calling, "handle", None)
    if handle is not None and handle._is_closed:
        raise ClosedError(_CLOSED)


@contextlib.contextmanager
def _ended_by_closing(handle: object) -> Iterator[None]:
    # A signal handler may use another environment in the middle of a call.
    outer, _calling.handle = getattr(_calling, "handle", None), handle
    try:
        yield
    finally:
        _calling.handle = outer


class Handle(Generic[Native]):
    _native: Native | None
    _is_busy: bool

    def __init__(self, open_native: Callable[[], Native]) -> None:
        self._open: Callable[[], Native] = open_native
        self._is_closed = self._has_warned = False
        self._start_afresh()

    def call(self, work: Callable[[Native], Result]) -> Result:
        with self._own_lock(), _ended_by_closing(self):
            if self._is_closed:
                raise ClosedError(_CLOSED)
            if self._is_busy:
                raise CallError("a signal handler cannot use the environment that it interrupted, except to close it")
            try:
                self._is_busy = True
                if self._native is None:
                    self._native = self._open()
                    weakref.finalize(self, _close_unless_busy, self._native)
                return work(self._native)
            finally:
                self._is_busy = False
                if self._is_closed:
                    self.close()

    def warn_once(self, read_log: Callable[[Native], list[str]]) -> None:
        """After a reset: passes on what the adapter gave to `tools.warn`."""
        if not self._has_warned:
            self._has_warned = True
            for line in self.call(read_log):
                warnings.warn(line.removeprefix("warning: "), stacklevel=3)

    def close(self) -> None:
        # Set before the lock is taken, which a call that hangs in another thread holds until it sees this.
        self._is_closed = True
        with self._own_lock(), _ended_by_closing(None):
            # From a signal handler, closing is left to the call that was interrupted.
            if self._native is not None and not self._is_busy:
                self._native.close()

    def _own_lock(self) -> contextlib.AbstractContextManager[bool]:
        # After a fork, the lock and the browser are the parent's.
        if self._owner != os.getpid():
            self._start_afresh()
        return self._lock

    def _start_afresh(self) -> None:
        self._native = None
        self._lock = threading.RLock()
        self._is_busy = False
        self._owner = os.getpid()


def _close_unless_busy(native: Env | VecEnv) -> None:
    # A daemon thread may be in a call. The browser ends with the process anyway.
    with contextlib.suppress(RuntimeError):
        native.close()
