"""Calls into the native part, whose side of this is native/call.hpp."""

from __future__ import annotations

import contextlib
import ctypes
import json
import queue
import sys
import threading
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple


class Error(Exception):
    """Bad input, or a failure. Its text is the command line's message."""


class BrasaWarning(UserWarning):
    """What the command line would print as a warning."""


Error.__module__ = BrasaWarning.__module__ = "brasa"

Progress = Callable[[float], object]

_Reply = ctypes.CFUNCTYPE(ctypes.c_int, ctypes.c_char_p, ctypes.c_void_p, ctypes.c_size_t)
_library = ctypes.CDLL(str(Path(__file__).with_name("brasa_python" + (".dll" if sys.platform == "win32" else ".so"))))
_library.brasa_python_call.argtypes = [ctypes.c_char_p, ctypes.c_char_p, ctypes.c_size_t, _Reply]
_library.brasa_python_call.restype = None


_is_exiting = threading.Event()


def stop_daemons() -> None:
    """Ends every daemon thread that is in a call or begins one, so that Python can exit safely."""
    _is_exiting.set()
    for thread in threading.enumerate():
        if thread.daemon and thread.name == "brasa":
            with contextlib.suppress(RuntimeError):  # it has not begun yet, and will do nothing
                thread.join()


class Answer(NamedTuple):
    result: Any
    data: bytearray


def call_here(name: str, reply: Callable[[bytes, int, int], int], data: bytes = b"", /, **request: Any) -> None:
    """Makes a call on this thread. Ctrl-C cannot stop it."""
    _library.brasa_python_call(json.dumps({"call": name, **request}).encode(), data, len(data), _Reply(reply))


def call(name: str, /, *, data: bytes = b"", progress: Progress | None = None, **request: Any) -> Answer:
    """Makes a call on a thread of its own, since ctypes would swallow a KeyboardInterrupt in a callback."""
    replies: queue.SimpleQueue[tuple[dict[str, Any], bytearray]] = queue.SimpleQueue()
    is_cancelled, has_ended = threading.Event(), threading.Event()
    is_daemon = threading.current_thread().daemon

    def must_end() -> bool:
        return is_daemon and _is_exiting.is_set()

    def reply(text: bytes, address: int, size: int) -> int:
        copy = bytearray((ctypes.c_char * size).from_address(address)) if size else bytearray()
        replies.put((json.loads(text), copy))
        return not is_cancelled.is_set() and not must_end()

    def work() -> None:
        try:
            if not must_end():
                call_here(name, reply, data, **request)
        finally:
            replies.put(({"error": "out of memory"}, bytearray()))  # read only if the last reply could not be copied
            has_ended.set()

    json.dumps(request)  # so that a value of the wrong type raises on the caller's thread
    threading.Thread(target=work, name="brasa").start()
    try:
        return _await_answer(replies, progress)
    except Error:
        if must_end():
            raise SystemExit from None  # which ends a thread quietly
        raise
    finally:
        is_cancelled.set()
        _wait_through_interrupts(has_ended)


def _await_answer(replies: queue.SimpleQueue[tuple[dict[str, Any], bytearray]], progress: Progress | None) -> Answer:
    while True:
        try:
            message, data = replies.get(timeout=0.1)  # on Windows, Ctrl-C does not end a wait
        except queue.Empty:
            continue
        if "result" in message:
            return Answer(message["result"], data)
        if "error" in message:
            raise Error(message["error"])
        if "warning" in message:
            warnings.warn(message["warning"], BrasaWarning, stacklevel=_depth_in_package())
        elif progress is not None:
            progress(min(message["progress"], 1.0))


def _depth_in_package() -> int:
    """So that a warning names the user's own line."""
    depth = 1
    while sys._getframe(depth).f_globals.get("__package__") == __package__:
        depth += 1
    return depth


def _wait_through_interrupts(has_ended: threading.Event) -> None:
    """The native part must tidy its files, and let go of a simulation, before anything else happens."""
    interrupt = None
    while not has_ended.is_set():
        try:
            has_ended.wait()
        except KeyboardInterrupt as error:
            interrupt = error
    if interrupt is not None:
        raise interrupt
