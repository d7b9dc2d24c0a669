"""Matching the ids of a matrix with those of a sample sheet."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from genequorum.core.arrays import Ints
from genequorum.core.errors import InputError, name_some
from genequorum.core.notes import Note
from genequorum.core.wording import count_of
from genequorum.io.headings import sample_of_file

BARCODE = re.compile(r"(tcga-\w\w-\w{4})(?:-(\d\d)[a-z]?(?:-.*)?)?")
"""A TCGA barcode in its loose spelling: the patient, and the type of sample."""
_BARCODE_LEVELS = (16, 15, 12)  # the lengths at which one names a vial, a sample and a patient


def loosely(name: str) -> str:
    """An id without what R, pandas, spreadsheets and file names do to it."""
    name = re.sub(r"^(\d+)\.0$", r"\1", name)  # whole numbers saved from a column of floats
    name = re.sub(r"[\W_]+", "-", sample_of_file(name).casefold())
    return re.sub(r"^x(?=\d)", "", name)


@dataclass(frozen=True, eq=False)
class Ids:
    """The names along one axis of a table."""

    exact: Sequence[str]

    @cached_property
    def loose(self) -> list[str]:
        return list(map(loosely, self.exact))


@dataclass(frozen=True, eq=False)
class Match:
    """Pairs of a sample and a row of the sheet, in the samples' order. Either may repeat."""

    samples: Ints
    rows: Ints
    notes: tuple[Note, ...] = ()

    @cached_property
    def size(self) -> int:
        return len(np.unique(self.samples))


def match_ids(samples: Ids, sheet: Ids) -> Match:
    """Match as text; what is left, up to spelling; and what is then left, as TCGA barcodes."""
    rows_of = _positions(sheet.exact)
    found = {at: rows_of[name] for at, name in enumerate(samples.exact) if name in rows_of}
    notes = []
    for how, rule in (("up to spelling", _by_spelling), ("by TCGA barcode", _by_barcode)):
        if len(found) < len(samples.exact) and (more := rule(samples, sheet, found)):
            at, rows = next(iter(more.items()))
            example = f"{samples.exact[at]!r} with {sheet.exact[rows[0]]!r}"
            notes.append(
                Note(f"Matched {count_of(len(more), 'samples')} {how}, such as {example}.")
            )
            found |= more
    pairs = np.array([(at, row) for at in sorted(found) for row in found[at]], int).reshape(-1, 2)
    return Match(pairs[:, 0], pairs[:, 1], tuple(notes))


def _by_spelling(samples: Ids, sheet: Ids, found: dict[int, list[int]]) -> dict[int, list[int]]:
    rows_of = _positions(sheet.loose)
    spellings = Counter(dict(zip(samples.exact, samples.loose, strict=True)).values())
    return {
        at: rows_of[key]
        for at, key in enumerate(samples.loose)
        if at not in found and key in rows_of and spellings[key] == 1
    }


def _by_barcode(samples: Ids, sheet: Ids, found: dict[int, list[int]]) -> dict[int, list[int]]:
    left = {
        at: key
        for at, key in enumerate(samples.loose)
        if at not in found and BARCODE.fullmatch(key)
    }
    if not left:
        return {}
    whole = _positions(sheet.loose)
    cut = {size: _positions([key[:size] for key in sheet.loose]) for size in _BARCODE_LEVELS}
    more = {}
    for at, key in left.items():
        shorter = (whole[key[:size]] for size in _BARCODE_LEVELS if key[:size] in whole)
        if rows := next(shorter, None) or cut.get(len(key), {}).get(key):
            more[at] = rows
    return more


def _positions(names: Sequence[str]) -> dict[str, list[int]]:
    positions = defaultdict(list)
    for at, name in enumerate(names):
        if name:
            positions[name].append(at)
    return dict(positions)


def refuse_repeats(ids: pd.Index, where: str, remedy: str = "") -> None:
    if not ids.is_unique:
        raise InputError(
            f"Sample ids occur more than once in {where}: "
            f"{name_some(ids[ids.duplicated()].unique(), 10)}. Remove or rename the repeats"
            f"{remedy}; for replicates, give each its own id and name their subject (--subject)."
        )
