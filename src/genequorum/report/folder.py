"""Output that arrives whole or not at all, and never at the cost of a user's files."""

import shutil
import uuid
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from genequorum.core.errors import InputError, name_some


def check_destination(
    folder: Path, names: Iterable[str], force: bool, inputs: Iterable[str] = ()
) -> None:
    """Refuse to write these files where that would fail or replace something unasked."""
    home = _nearest_existing(folder)
    if not home.is_dir():
        raise InputError(f"{home} is a file, so it cannot hold the output. Choose another folder.")
    taken = [folder / name for name in names if (folder / name).exists()]
    read = {Path(path).resolve() for path in inputs}
    if precious := [path for path in taken if path.is_dir() or path.resolve() in read]:
        raise InputError(
            f"The output would replace {name_some(precious)}, which is an input or a folder. "
            "Choose another place for it."
        )
    if taken and not force:
        raise InputError(
            f"{folder} already holds {name_some([path.name for path in taken], 4)}. Choose another "
            "place, or replace them with --force (force=True in Python)."
        )


@contextmanager
def staged(folder: Path, force: bool, stale: Iterable[Path] = ()) -> Iterator[Path]:
    """Give a scratch folder, whose files move into ``folder`` if the block ends well.

    The ``stale`` files, left by an earlier run, go at the same time. Other files stay.
    """
    scratch = _nearest_existing(folder) / f".genequorum-{uuid.uuid4().hex}"
    try:
        new = scratch / "new"
        new.mkdir(parents=True)
        yield new
        names = [path.relative_to(new) for path in sorted(new.rglob("*")) if path.is_file()]
        check_destination(folder, map(str, names), force)
        if folder.exists():
            old = [path for path in {*stale, *(folder / name for name in names)} if path.exists()]
            moves = [(path, scratch / f"old-{place}") for place, path in enumerate(old)]
            _move_all([*moves, *((new / name, folder / name) for name in names)])
        else:
            _move_all([(new, folder)])
    except OSError as error:
        raise InputError(f"Cannot write to {folder}: {error.strerror}.") from error
    finally:
        shutil.rmtree(scratch, ignore_errors=True)


def _move_all(moves: list[tuple[Path, Path]]) -> None:
    """Make every move or, after an error or an interrupt, none."""
    begun = []
    try:
        for source, target in moves:
            target.parent.mkdir(parents=True, exist_ok=True)
            begun.append((source, target))
            source.replace(target)
    except BaseException:
        for source, target in reversed(begun):
            if not source.exists():
                target.replace(source)
        raise


def _nearest_existing(path: Path) -> Path:
    return next(one for one in (path, *path.absolute().parents) if one.exists())
