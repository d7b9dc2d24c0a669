"""Gene names: which are no genes, which repeat, and which a spreadsheet has spoilt."""

import re
from collections import Counter

import numpy as np
import pandas as pd

from genequorum.core.arrays import Ints
from genequorum.core.errors import name_some
from genequorum.core.notes import Note
from genequorum.core.wording import count_of

_SUMMARY = (
    r"__(?:no_feature|ambiguous|too_low_aQual|not_aligned|alignment_not_unique)"
    r"|no_feature|ambiguous|too_low_aQual|not_aligned|alignment_not_unique"
    r"|N_(?:unmapped|multimapping|noFeature|ambiguous)|Total:?|TOTAL|total|Grand [Tt]otal|Sum"
)
_MONTH = "(?i:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)"
_DATE = (
    rf"\d\d?[-. ]{_MONTH}(?:-\d+)?|(?:Mar|Sep|Dec)-\d\d"
    r"|\d{4}-\d\d-\d\d(?: 00:00:00)?|\d\d?[/.]\d\d?[/.]\d{4}"
)


def review_genes(names: pd.Index) -> tuple[Ints, pd.Index, list[Note]]:
    """The positions of the real genes, a distinct name for each, and what was found."""
    text = "\n".join(["", *names.tolist(), ""])  # one search is far quicker than one per name
    found = re.findall(rf"\n(?:({_SUMMARY})|({_DATE}))(?=\n)", text)
    summaries, dates = ([pair[side] for pair in found if pair[side]] for side in (0, 1))
    kept, notes = np.arange(len(names)), []
    if summaries:
        kept = np.flatnonzero(~names.isin(summaries))
        names = names[kept]
        notes.append(Note(f"Left out totals, which are no genes: {name_some(summaries)}."))
    if dates:
        notes.append(
            Note(
                f"Found dates, which spreadsheets make of symbols such as MARCH1 or SEPT2, in "
                f"place of {count_of(len(dates), 'gene names')}: {name_some(dates)}. Nothing is "
                "guessed; restore the names from the source.",
                warning=True,
            )
        )
    if not names.is_unique:
        repeated = names[names.duplicated()].unique()
        names = _tell_apart(names)
        notes.append(
            Note(
                f"Found {count_of(len(repeated), 'gene names')} more than once "
                f"({name_some(repeated)}). "
                f"All are kept; later ones are numbered, as in '{repeated[0]}#2'."
            )
        )
    return kept, names, notes


def _tell_apart(names: pd.Index) -> pd.Index:
    taken, seen, distinct = set(names), Counter[str](), names.tolist()
    for at in np.flatnonzero(names.duplicated()):
        name = distinct[at]
        while distinct[at] in taken:
            seen[name] += 1
            distinct[at] = f"{name}#{seen[name] + 1}"
        taken.add(distinct[at])
    return pd.Index(distinct, dtype=object)
