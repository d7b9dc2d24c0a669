"""Reading a survival outcome."""

import re

import numpy as np
import pandas as pd

from genequorum.core.errors import InputError, name_some
from genequorum.core.notes import Note
from genequorum.io.headings import plain
from genequorum.outcomes.survival import TimeToEvent
from genequorum.study.columns import (
    Groups,
    Reading,
    as_labels,
    as_numbers,
    count_labels,
    label_key,
    left_out,
)
from genequorum.study.two_groups import NO, REST, YES, find_groups

COLUMNS = 2

# These say what happened. Yes and no, and numbers, mean what the column's name makes them mean.
_HAPPENED = (
    r"1:.*|dead|deceased|died|death|event|relapsed?|recurr(ed|ence)(/progressed)?|progress(ed|ion)"
)
_CENSORED = (
    r"0:.*|alive|living|censor(ed)?|(disease|event|progression|relapse).?free"
    r"|no.(event|relapse|recurrence|progression)"
)
_MAY_BE_REVERSED = r".*(cens|cnsr|alive|living|survived|survivor).*|.*(free|survival)"


def claims(columns: list[pd.Series], groups: Groups) -> bool:
    return True


def read(columns: list[pd.Series], groups: Groups) -> Reading:
    """``groups``, if given, are the label of the event and that of censoring."""
    time, labels = as_numbers(columns[0]), as_labels(columns[1])
    levels = sorted(set(labels) - {""})
    events, censored = _as_told(labels, levels, groups) if groups else _by_custom(labels, levels)
    event = labels.isin(events).to_numpy()
    present = (labels != "").to_numpy() & ~np.isnan(time)
    coded = labels.isin(events + censored).to_numpy()
    keys = set(map(label_key, levels))
    blanks = Note(
        f"No sample is censored, but some have a time and no {labels.name!r}. If a blank means "
        "no event, write 0 there: leaving those samples out biases every result.",
        warning=True,
    )
    return Reading(
        TimeToEvent(time, event),
        present & coded & (time >= 0),
        np.column_stack([time, event]),
        left_out(labels.index[~present], f"with no {columns[0].name!r} or no {labels.name!r}")
        + left_out(labels.index[present & ~coded], f"with another {labels.name!r}")
        + left_out(labels.index[present & (time < 0)], "with a negative time", warning=True)
        + (blanks,) * bool(not censored and (~present & ~np.isnan(time)).any()),
        obvious=not groups and (keys <= {"0", "1"} or keys <= {"true", "false"}),
        statement=f"In {labels.name!r}, {name_some(events) or 'nothing'} counts as the event and "
        f"{name_some(censored) or 'nothing'} as censored.",
        pairable=False,
        objection=""
        if len(np.unique(time[present])) > 2
        else f"{columns[0].name!r} has at most two values, so it is no follow-up time. "
        "Are time and event swapped?",
    )


def _as_told(labels: pd.Series, levels: list[str], groups: Groups) -> tuple[list[str], list[str]]:
    event, censored = find_groups(labels, groups)
    if {event, censored} - {*levels, REST}:
        raise InputError(f"groups must be among {labels.name!r}'s: {count_labels(labels)}.")
    return [event], [one for one in levels if one != event and censored in (one, REST)]


def _by_custom(labels: pd.Series, levels: list[str]) -> tuple[list[str], list[str]]:
    codings = [(_HAPPENED, _CENSORED)]
    if not re.fullmatch(_MAY_BE_REVERSED, plain(labels.name)):
        codings += [(f"{_HAPPENED}|{YES}", f"{_CENSORED}|{NO}"), ("2", "1")]  # the last is R's
    for coding in codings:
        events, censored = (
            [one for one in levels if re.fullmatch(words, label_key(one))] for words in coding
        )
        if len(events) + len(censored) == len(levels):
            return events, censored
    raise InputError(
        f"It is not clear which values of {labels.name!r} mark the event: "
        f"{count_labels(labels, 6)}. "
        f"Say so with groups (--groups EVENT CENSORED, or --groups EVENT {REST})."
    )
