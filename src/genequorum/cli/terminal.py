"""Results to stdout; notes and progress to stderr."""

import logging
import shlex
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

from genequorum.core.notes import Note, logger
from genequorum.core.progress import tracking


@contextmanager
def reporting(quiet: bool) -> Iterator[None]:
    handler, level = logging.StreamHandler(sys.stderr), logger.level
    if quiet:
        handler.addFilter(_is_warning)
    logger.addHandler(handler)
    logger.setLevel(logging.INFO)
    try:
        with tracking(_progress_bar if sys.stderr.isatty() and not quiet else None):
            yield
    finally:
        logger.removeHandler(handler)
        logger.setLevel(level)


def show(result: Any, as_json: bool) -> None:
    """Print a result's summary, or its ``to_dict()``."""
    if as_json:
        show_json(result.to_dict())
    else:
        print(result)


def show_json(content: Any) -> None:
    from genequorum.report.text_formats import as_json

    sys.stdout.write(as_json(content))


def show_table(table: Any) -> None:
    from genequorum.report.text_formats import as_tsv

    sys.stdout.write(as_tsv(table))


def command_line() -> str:
    return shlex.join(["genequorum", *sys.argv[1:]])


def _is_warning(record: logging.LogRecord) -> bool:
    return any(isinstance(one, Note) and one.warning for one in record.args or ())


def _progress_bar(items: Iterable[Any], total: int, description: str) -> Iterable[Any]:
    from rich.console import Console
    from rich.progress import track

    return track(items, description, total, console=Console(stderr=True), transient=True)
