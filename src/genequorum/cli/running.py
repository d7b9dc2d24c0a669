"""What surrounds every command: option groups, workers, and a user's mistakes."""

import dataclasses
import functools
import inspect
import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import typer

from genequorum.cli.options import RunOptions
from genequorum.cli.terminal import reporting
from genequorum.core.errors import InputError

USER_ERROR = 2


def runnable(command: Callable[..., None]) -> Callable[..., None]:
    """Make a command for Typer, which sees each dataclass parameter as that class's fields."""
    own = inspect.signature(command).parameters
    groups: dict[str, Any] = {
        name: one.annotation
        for name, one in own.items()
        if dataclasses.is_dataclass(one.annotation)
    }
    groups.setdefault("run", RunOptions)
    fields = {name: inspect.signature(group).parameters for name, group in groups.items()}
    flat = [one for name, one in own.items() if name not in groups]
    flat += [one for group in fields.values() for one in group.values()]

    @functools.wraps(command)
    def run(**given: Any) -> None:
        for name, group in groups.items():
            given[name] = group(**{field: given.pop(field) for field in fields[name]})
        try:
            with _running(given["run"]):
                command(**{name: given[name] for name in own})
        except InputError as error:
            print(f"Error: {error}", file=sys.stderr)
            raise typer.Exit(USER_ERROR) from None

    run.__signature__ = inspect.Signature([one.replace(kind=one.KEYWORD_ONLY) for one in flat])  # type: ignore[attr-defined]
    run.__annotations__ = {one.name: one.annotation for one in flat}
    return run


@contextmanager
def _running(options: RunOptions) -> Iterator[None]:
    from genequorum.core.workers import workers

    # A job scheduler's SIGTERM unwinds like Ctrl-C, so that no scratch folder is left.
    earlier = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        with reporting(options.quiet), workers(options.threads, options.scheduler):
            yield
    finally:
        signal.signal(signal.SIGTERM, earlier)
