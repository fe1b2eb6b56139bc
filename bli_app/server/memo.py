"""One cache for all browsers, bounded by the memory that its values take."""

import threading
from collections.abc import Callable, Hashable
from functools import wraps
from typing import Any, ParamSpec, TypeVar, cast
from weakref import WeakValueDictionary

import numpy as np
from cachetools import LRUCache

from bli_core.evaluation.run import Run
from bli_core.evaluation.task import Task

T = TypeVar("T")
P = ParamSpec("P")

BUDGET_BYTES = 600_000_000
_OBJECT_BYTES = 100


def _weight(value: Any) -> int:
    if isinstance(value, np.ndarray):
        return value.nbytes
    if isinstance(value, Run):
        # Its words count twice: it will map them into its shared space once a page draws it.
        return 2 * _weight(value.task) + _weight(value.result)
    if isinstance(value, dict):
        return _weight(list(value.values()))
    if isinstance(value, tuple | list):
        # Long sequences hold words or numbers, which weigh much alike.
        return len(value) * _OBJECT_BYTES if len(value) > 1000 else sum(map(_weight, value))
    if hasattr(value, "memory_usage"):
        return int(value.size) * _OBJECT_BYTES
    return _OBJECT_BYTES + _weight(dict(getattr(value, "__dict__", {})))


# The cap keeps one huge value from being refused, and computed again at every click.
_values: LRUCache[Hashable, Any] = LRUCache(
    BUDGET_BYTES, lambda value: min(_weight(value) + 10_000, BUDGET_BYTES // 6)
)
_computing: WeakValueDictionary[Hashable, Any] = WeakValueDictionary()
_lock = threading.Lock()


def recall(key: Hashable) -> Any | None:
    with _lock:
        return _values.get(key)


def keep(key: Hashable, value: Any) -> None:
    with _lock:
        _values[key] = value


def forget(key: Hashable) -> None:
    with _lock:
        _values.pop(key, None)


def remember(key: Hashable, compute: Callable[[], T]) -> T:
    """The value under `key`, computed once however many ask at a time. None is not kept."""
    with _lock:
        turn = _computing.setdefault(key, threading.Lock())
    with turn:
        if (value := recall(key)) is None and (value := compute()) is not None:
            keep(key, value)
    return cast(T, value)


def key_of(argument: Any) -> Any:
    """Runs and tasks stand for themselves by their digests."""
    if isinstance(argument, Run):
        return argument.id
    if isinstance(argument, Task):
        return argument.digest
    if isinstance(argument, dict):
        return key_of(tuple(argument.items()))
    return tuple(map(key_of, argument)) if isinstance(argument, tuple | list) else argument


def memoised(function: Callable[P, T]) -> Callable[P, T]:
    """Share a pure function's results. They must not be changed; arguments must be hashable."""

    @wraps(function)
    def wrapper(*args: P.args, **kwargs: P.kwargs) -> T:
        key = (function.__code__.co_filename, function.__qualname__, key_of(args), key_of(kwargs))
        return remember(key, lambda: function(*args, **kwargs))

    return wrapper
