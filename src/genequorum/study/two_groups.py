"""Reading an outcome of two groups."""

import re

import pandas as pd

from genequorum.core.errors import InputError
from genequorum.io.cells import cell_text
from genequorum.outcomes.binary import Binary
from genequorum.study.columns import Groups, Reading, as_labels, count_labels, label_key, left_out

COLUMNS = 1
REST = "rest"
# Also as forms and spreadsheets spell them in the commoner European languages.
YES = "1|true|t|yes|y|ja|oui|s[iíì]|sim|wahr|waar|vrai|vero|verdadei?ro"
NO = "0|false|f|no|n|nein|nee|nej|non|não|falsch|onwaar|faux|falso"
_CONTROL_WORDS = (
    rf"{NO}|0:.*|-|.*[a-z]-|none|absent|wt|wild.?type|alive|living|hc"
    r"|(no|non|not|un)[-_ ].*|non[a-z]{4,}|un(treated|affected|exposed|mutated|infected)"
    r"|(.*[-_ ])?([ck]ontrol+e?|ctrl|normal|healthy|benign|placebo|vehicle|dmso|mock|sham|baseline"
    r"|pre|before|low|good|non.?tumou?r|free|neg(ative)?)s?([-_ ].*)?"
)


def claims(columns: list[pd.Series], groups: Groups) -> bool:
    return True


def read(columns: list[pd.Series], groups: Groups) -> Reading:
    labels = as_labels(columns[0])
    case, control = find_groups(labels, groups or _choose_groups(columns[0], labels))
    present = (labels != "").to_numpy()
    y = (labels == case).to_numpy(float)
    everyone = control == REST and REST not in set(labels)
    known = present if everyone else labels.isin([case, control]).to_numpy()
    absent = [one for one in [case, control][: 2 - everyone] if one not in set(labels)]
    objection = (
        f"{labels.name!r} has no group {' or '.join(map(repr, absent))}. "
        f"Choose from {count_labels(labels)}."
    )
    return Reading(
        Binary(y, case, control),
        known,
        y[:, None],
        left_out(labels.index[~present], f"with no {labels.name!r}")
        + left_out(labels.index[present & ~known], f"in other groups of {labels.name!r}"),
        obvious=(label_key(case), label_key(control)) in {("1", "0"), ("true", "false")},
        statement=f"In {labels.name!r}, {case!r} counts as the case and {control!r} as the control."
        + ("" if groups else " To swap them, use groups (--groups CASE CONTROL)."),
        objection=objection if absent else "",
    )


def find_groups(labels: pd.Series, groups: Groups) -> tuple[str, str]:
    """Two groups as the column spells them, or as given where it lacks them."""
    if (
        groups is None
        or isinstance(groups, str)
        or not len(groups) == len({*map(label_key, groups)}) == 2
    ):
        raise InputError(
            f"groups must name two different groups, the case first; got {groups!r}. For one "
            f"group against all others, make the second {REST!r}."
        )
    spellings = {REST: REST} | {label_key(label): label for label in set(labels) - {""}}
    first, second = (spellings.get(label_key(one), cell_text(one)) for one in groups)
    return first, second


def _choose_groups(column: pd.Series, labels: pd.Series) -> list[str]:
    """The case and the control, where the user has not said which is which."""
    levels = sorted(set(labels) - {""}, key=label_key)
    if len(levels) < 2:
        found = f"only one group, {count_labels(labels)}" if levels else "no values"
        raise InputError(
            f"{column.name!r} has {found}, among these samples; two groups are needed. "
            "Choose another outcome, or more samples."
        )
    if len(levels) > 2:
        ordinal = all(re.fullmatch(r"-?[\d.]+", level) for level in levels)
        raise InputError(
            f"{column.name!r} has {len(levels):,} groups: {count_labels(labels)}. Choose two with "
            f"groups (--groups CASE CONTROL), or one against the {REST} (--groups CASE {REST})."
            + (" If it is a quantity, set kind (--kind) to continuous." if ordinal else "")
        )
    if isinstance(column.dtype, pd.CategoricalDtype) and column.dtype.ordered:
        order = list(map(label_key, column.dtype.categories))
        return sorted(levels, key=lambda level: -order.index(label_key(level)))
    numbers = pd.to_numeric(pd.Series(levels), errors="coerce")
    if numbers.notna().all():
        return levels if numbers[0] > numbers[1] else levels[::-1]
    first, second = (bool(re.fullmatch(_CONTROL_WORDS, label_key(one))) for one in levels)
    return levels if second and not first else levels[::-1]
