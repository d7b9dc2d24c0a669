"""Who each sample came from."""

import numpy as np
import pandas as pd

from genequorum.core.arrays import Bools, Floats, Ints
from genequorum.core.errors import InputError
from genequorum.core.notes import Note
from genequorum.core.wording import count_of
from genequorum.io.cells import cell_text
from genequorum.study.columns import as_labels, left_out
from genequorum.study.matching import BARCODE, loosely

_FIRST_NORMAL_TYPE = "10"  # TCGA's types 01 to 09 are tumours


def _barcodes(samples: pd.Index) -> list[tuple[str, str]]:
    """The patient and the sample type in each id; empty unless it is a TCGA barcode."""
    found = (name[:4].lower() == "tcga" and BARCODE.fullmatch(loosely(name)) for name in samples)
    return [(match[1], match[2] or "") if match else ("", "") for match in found]


def sample_types(samples: pd.Index) -> pd.Index:
    return pd.Index([kind for _, kind in _barcodes(samples)], dtype=object)


def one_tissue_each(samples: pd.Index, numbers: Floats) -> tuple[Bools, tuple[Note, ...]]:
    """Where a TCGA patient's tumour and normal tissue carry one outcome, keep the tumour."""
    table = pd.DataFrame(_barcodes(samples), columns=["patient", "type"], dtype=object)
    table["outcome"] = np.unique(numbers, axis=0, return_inverse=True)[1].ravel()
    patients = table[table["type"] != ""].groupby("patient")
    mixed = patients["type"].nunique() > 1 if any(table["type"]) else pd.Series(dtype=bool)
    if not mixed.any() or (patients["outcome"].nunique() > 1).any():
        return np.ones(len(samples), bool), ()
    first = patients["type"].transform("min").reindex(table.index).fillna("")
    kept = (table["type"] == first).to_numpy()
    # If no patient's normal tissue has an outcome of its own, a lone normal sample has none either.
    normal = (table["type"] >= _FIRST_NORMAL_TYPE).to_numpy()
    if (normal & ~kept).any():
        kept = kept & ~normal
    reason = (
        "of normal tissue or later tumours, since they carry their patient's outcome and "
        f"{count_of(mixed.sum(), 'patients')} would count twice (choose for yourself with "
        "--where sample_type=...)"
    )
    return kept, left_out(samples[~kept], reason, warning=True)


def check_repeats(subject: pd.Series) -> None:
    names = subject_names(subject)
    if names[names != ""].is_unique:
        raise InputError(
            f"No value of {subject.name!r} repeats, so nothing would be paired or pooled. Name the "
            "column that a subject's samples share, or leave out subject (--subject)."
        )


def subject_names(subject: pd.Series) -> pd.Series:
    """Subjects as text, in which 7 and 007 differ; "" where missing."""
    return (
        subject.astype(object)
        .map(lambda cell: cell_text(cell).casefold())
        .where(as_labels(subject) != "", "")
    )


def find_subjects(samples: pd.Index, subject: pd.Series | None) -> tuple[Ints | None, list[Note]]:
    """Codes from 0, or None if no subject repeats. Without a column, TCGA barcodes tell."""
    given = subject is not None
    names = list(subject_names(subject)) if given else [one for one, _ in _barcodes(samples)]
    codes = pd.factorize(np.array([name or at for at, name in enumerate(names)], object))[0]
    if codes.max() + 1 == len(codes):
        return None, []
    if not given:
        text = "Some TCGA barcodes share a patient, who is taken as their subject."
        return codes, [Note(f"{text} To use other samples, choose them with --where.")]
    unknown = (
        f"The subject is missing for {count_of(names.count(''), 'samples')}; "
        "such a sample counts as a subject of its own."
    )
    return codes, [Note(unknown, warning=True)] * ("" in names)
