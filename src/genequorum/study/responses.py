"""From the columns of a sample sheet to an outcome."""

from dataclasses import dataclass, fields, is_dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from genequorum.core.arrays import Ints
from genequorum.core.errors import InputError, name_some
from genequorum.core.notes import Note
from genequorum.outcomes.interface import Outcome
from genequorum.study import follow_up, quantities, two_groups
from genequorum.study.alignment import align
from genequorum.study.columns import Groups, Reading, without_missing_codes

# A new kind of outcome is a module with COLUMNS, claims and read, listed here. Of those that take
# as many columns as were given, the first to claim them reads them.
KINDS = {"survival": follow_up, "continuous": quantities, "binary": two_groups}


@dataclass(frozen=True, eq=False)
class Survival:
    """A survival outcome: follow-up time, and whether it ended in the event.

    Each is a Series, an array or the name of a column. Events may be coded 0/1, 1/2 (2 is the
    event, as in R), true/false or in words such as Dead/Alive; for any other coding, give the
    study ``groups=(event, censored)``.
    """

    time: Any
    event: Any


def outcome_parts(given: Any) -> dict[str, Any]:
    """The one or more columns that make up an outcome, by their roles."""
    if is_dataclass(given):
        return {field.name: getattr(given, field.name) for field in fields(given)}
    return {"outcome": given}


def interpret(columns: list[pd.Series], groups: Groups, kind: str | None) -> Reading:
    """Read columns that are already in the samples' order."""
    if groups is not None and not isinstance(groups, str):
        groups = list(np.ravel(np.array(groups, object))) or None
    if kind not in (None, *KINDS):
        raise InputError(f"kind must be one of {name_some(KINDS)}; got {kind!r}.")
    cleared = list(map(without_missing_codes, columns))
    columns = [column for column, _ in cleared]
    doubts = [note for _, notes in cleared for note in notes]
    for name, reader in KINDS.items():
        if len(columns) == reader.COLUMNS and (
            name == kind if kind else reader.claims(columns, groups)
        ):
            reading = reader.read(columns, groups)
            return replace(reading, notes=(*doubts, *reading.notes))
    raise InputError(
        f"A {kind} outcome is expected. Survival takes a time and an event; any other outcome "
        "takes one column."
    )


def read_outcome(
    given: Any, samples: pd.Index, *, groups: Groups = None, kind: str | None = None
) -> tuple[Outcome, Ints, tuple[Note, ...]]:
    """Read the labels of some samples, however few, to score predictions against.

    Parameters
    ----------
    given
        A Series (joined to ``samples`` by name), an array (by position) or a ``Survival`` of them.
    groups
        The case and the control of a binary outcome. Either may be absent from these samples.
    kind
        ``"binary"``, ``"continuous"`` or ``"survival"``; by default the values decide.

    Returns
    -------
    outcome, rows, notes
        The outcome of the samples that have one, their positions in ``samples``, and notes on
        the rest, which are not yet announced.
    """
    columns = [align(part, samples, role)[0] for role, part in outcome_parts(given).items()]
    reading = interpret(columns, groups, kind)
    rows = np.flatnonzero(reading.known)
    if not len(rows):
        raise InputError(reading.objection or "No sample has a known outcome. Check the labels.")
    return reading.outcome.take(rows), rows, reading.notes
