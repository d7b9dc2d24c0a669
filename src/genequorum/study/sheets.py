"""Sample sheets: finding their columns, joining them to samples, and choosing rows."""

import difflib
from collections.abc import Mapping, Sequence
from itertools import product
from typing import Any

import numpy as np
import pandas as pd

from genequorum.core.errors import InputError, name_some
from genequorum.core.notes import Note
from genequorum.io.headings import id_rank, plain
from genequorum.io.tables import Sheet
from genequorum.study.alignment import unmatched_rows
from genequorum.study.columns import as_labels, as_names, count_labels, label_key, left_out
from genequorum.study.matching import Ids, Match, match_ids, refuse_repeats
from genequorum.study.subjects import sample_types

Where = Mapping[str, Any] | None


def find_column(table: pd.DataFrame, name: str) -> pd.Series:
    """A column by its name; failing that, in any letter case; failing that, any punctuation."""
    names = list(map(str, table.columns))
    for spell in (str, label_key, plain):
        found = [at for at, one in enumerate(names) if one and spell(one) == spell(name)]
        if len({tuple(as_labels(table.iloc[:, at])) for at in found}) > 1:
            raise InputError(
                f"{len(found)} different columns are named {name!r}. Rename all but one."
            )
        if found:
            return table.iloc[:, found[0]].rename(names[found[0]])
    close = difflib.get_close_matches(str(name), names, 3)
    raise InputError(
        f"The samples have no column {name!r}. "
        + (f"Did you mean {name_some(close)}? " if close else "")
        + f"The columns are {name_some(filter(None, names), 30)}."
    )


def merge_sheets(sheets: Sequence[Sheet]) -> Sheet:
    """Join sheets on an id column that they share, as cBioPortal's patient and sample files do."""
    merged, *others = sheets
    for other in others:
        left, right = merged.table, other.table
        key, other_key = _shared_ids(left, right)
        sides = [_id_texts(left, key), _id_texts(right, other_key)]
        rows = [pd.DataFrame({"id": ids, "row": range(len(ids))})[ids != ""] for ids in sides]
        pairs = rows[0].merge(rows[1], on="id", how="outer")
        parts = [
            side.reset_index(drop=True).reindex(pairs[row]).reset_index(drop=True)
            for side, row in ((left, "row_x"), (right, "row_y"))
        ]
        table = pd.concat(parts, axis=1)
        table = table.loc[:, [plain(name) not in (plain(key), plain(other_key)) for name in table]]
        table.insert(0, key, pairs["id"])
        merged = Sheet(table, merged.notes + other.notes)
    return merged


def _shared_ids(left: pd.DataFrame, right: pd.DataFrame) -> tuple[str, str]:
    """The id column of each: one of the same name, or failing that, with the same ids."""
    ours, theirs = (
        [str(name) for name in side if plain(name) and (id_rank(name) or name == side.columns[0])]
        for side in (left, right)
    )
    if named := [name for name in ours if plain(name) in set(map(plain, right))]:
        return (max(named, key=id_rank),) * 2

    def common(pair: tuple[str, str]) -> int:
        # Numbers would match by chance.
        ids = _id_texts(left, pair[0]).intersection(_id_texts(right, pair[1]))
        return sum(any(map(str.isalpha, one)) for one in ids)

    best = max(product(ours, theirs), key=common, default=None)
    if best is None or not common(best):
        raise InputError(
            f"The sample sheets share no id column: one has {name_some(left.columns)}, the "
            f"other {name_some(right.columns)}. Give the ids one name in both."
        )
    return best


def _id_texts(table: pd.DataFrame, name: str) -> pd.Index:
    return as_names(pd.Index(find_column(table, name)))


class SheetIds:
    """The columns of a sheet that may hold its ids."""

    def __init__(self, table: pd.DataFrame, taken: Sequence[str]) -> None:
        excluded = set(map(plain, taken))
        self._columns: list[tuple[str, Ids, bool]] = []
        for at, (name, column) in enumerate(table.items()):
            ids = as_names(pd.Index(column))
            distinct = ids.unique()
            numbers = 2 * pd.to_numeric(distinct, errors="coerce").notna().sum() > len(distinct)
            # Ages and times would match numbered samples by chance, but they repeat.
            listed = ids[ids != ""]
            if id_rank(name) or (
                plain(name) not in excluded
                and (at == 0 or not numbers or (listed.is_unique and all(map(str.isdigit, listed))))
            ):
                self._columns.append((str(name), Ids(ids.tolist()), numbers))
        if not self._columns:
            raise InputError("The sample sheet has no column of sample ids. Add one.")

    def examples(self) -> str:
        name, ids, _ = max(self._columns, key=lambda column: id_rank(column[0]))
        return f"{name_some(ids.exact, 3)} (column {name!r})"

    def most_matched(self, samples: Ids) -> int:
        return max(match_ids(samples, ids).size for _, ids, _ in self._columns)

    def match(self, samples: Ids) -> tuple[Match, Ids]:
        """The match with the column that fits these samples best, and that column."""
        tried = [
            (match_ids(samples, ids), name, ids, numbers) for name, ids, numbers in self._columns
        ]
        most = max(match.size for match, *_ in tried)
        viable = [one for one in tried if 2 * one[0].size >= most]
        numbered = all(numbers for *_, numbers in viable)
        if numbered:  # row numbers match too, so the heading decides
            viable.sort(key=lambda one: (-id_rank(one[1]), -one[0].size))
        else:
            viable.sort(key=lambda one: (len(one[0].rows) - 2 * one[0].size, -id_rank(one[1])))
        match, name, ids, _ = viable[0]
        for rival, other, *_ in viable[1:]:
            tied = numbered or (rival.size, len(rival.rows)) == (match.size, len(match.rows))
            if tied and id_rank(other) == id_rank(name) and _disagree(match, rival):
                raise InputError(
                    f"The columns {name!r} and {other!r} of the sample sheet both match the "
                    "sample ids, in different orders. Name the right one 'sample'."
                )
        return match, ids


def _disagree(first: Match, second: Match) -> bool:
    """Whether they give any sample different rows."""
    pairs = [set(zip(one.samples, one.rows, strict=True)) for one in (first, second)]
    both = set(first.samples) & set(second.samples)
    return any(sample in both for sample, _ in pairs[0] ^ pairs[1])


def join_sheet(
    sheet: Sheet, samples: pd.Index, ids: SheetIds | None, where: Where = None
) -> tuple[pd.DataFrame, list[Note]]:
    """The row of each sample that has one and meets ``where``, indexed by its position."""
    notes = list(sheet.notes)
    if ids is None:
        if len(sheet.table) != len(samples):
            raise InputError(
                f"There are {len(sheet.table):,} labels for {len(samples):,} samples. These labels "
                "have no ids, so they must follow the matrix one for one."
            )
        match = Match(np.arange(len(samples)), np.arange(len(samples)))
    else:
        match, names = ids.match(Ids(samples.tolist()))
        if not match.size:
            raise InputError(
                f"No sample id is in both files. The expression has {name_some(samples, 3)}; the "
                f"sample sheet has {ids.examples()}. Spell the ids alike in both."
            )
        unlisted = samples.delete(match.samples)
        notes += match.notes
        notes += left_out(unlisted, "that the sample sheet lacks", len(unlisted) > match.size)
        notes += unmatched_rows(pd.Index(names.exact).delete(match.rows), "the sample sheet")
    table = sheet.table.iloc[match.rows].set_axis(match.samples)
    types = sample_types(samples)
    if any(types) and "sampletype" not in set(map(plain, table.columns)):
        table = table.assign(sample_type=types[match.samples])
    for name, wanted in (where or {}).items():
        table = _choose(table, name, wanted, notes)
    refuse_repeats(samples[table.index.unique()], "the expression")
    refuse_repeats(samples[table.index], "the sample sheet", ", or pick rows with --where")
    return table, notes


def _choose(table: pd.DataFrame, name: str, wanted: Any, notes: list[Note]) -> pd.DataFrame:
    column = find_column(table, name)
    values = list(wanted) if pd.api.types.is_list_like(wanted) else [wanted]
    keys = pd.Index(list(map(label_key, column)))
    if absent := [one for one in values or [""] if label_key(one) not in keys]:
        raise InputError(
            f"No sample has {column.name!r} equal to {name_some(absent)}. "
            f"Choose from {count_labels(as_labels(column))}."
        )
    chosen = keys.isin(list(map(label_key, values)))
    notes.append(
        Note(
            f"Kept the {chosen.sum():,} of {len(table):,} samples whose {column.name!r} is "
            f"{name_some(values)}."
        )
    )
    return table[chosen]
