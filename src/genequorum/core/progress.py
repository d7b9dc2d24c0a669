"""A hook through which long loops report to whoever draws progress bars."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, TypeAlias, TypeVar

T = TypeVar("T")
Tracker: TypeAlias = Callable[[Iterable[Any], int, str], Iterable[Any]]

_tracker: ContextVar[Tracker | None] = ContextVar("tracker", default=None)


@contextmanager
def tracking(tracker: Tracker | None) -> Iterator[None]:
    """Pass each long loop through ``tracker(items, total, description)``."""
    token = _tracker.set(tracker)
    try:
        yield
    finally:
        _tracker.reset(token)


def track(items: Iterable[T], total: int, description: str) -> Iterable[T]:
    tracker = _tracker.get()
    return items if tracker is None else tracker(items, total, description)
