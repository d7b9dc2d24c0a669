"""Count files of one sample each, from HTSeq, STAR, the GDC or featureCounts: one, or a folder."""

import re
from pathlib import Path

import numpy as np
import pandas as pd

from genequorum.core.errors import InputError, name_some
from genequorum.core.notes import Note
from genequorum.io.delimited import open_text, opening
from genequorum.io.headings import sample_of_file
from genequorum.io.limits import check_size
from genequorum.io.tables import Grid, Request

# How each kind of file begins, its lines above the data, and its column of counts.
_STAR = [(r"gene_id\tgene_name\tgene_type\tunstranded\t", 1, 3), (r"N_unmapped(\t\d+){3}\n", 0, 1)]
_KINDS = [
    *_STAR,
    (r"Geneid\tChr\tStart\tEnd\tStrand\tLength\t[^\t\n]+\n", 1, 6),
    (r"[^\t\n]+\t\d+\n", 0, 1),
    (r"[^\t\n]*\t[^\t\n]+\n[^\t\n]+\t\d+\n", 1, 1),
]
_TEXT_FILE = re.compile(r"(?!\.).*\.(counts?|htseq|tsv|txt|tab)(\.gz)?", re.IGNORECASE)


def claims(path: Path) -> bool:
    if path.is_dir():
        return True
    start = opening(path)
    return start.startswith("N_unmapped") or "\tunstranded\tstranded_first\t" in start


def read_grid(path: Path, request: Request) -> Grid:
    found = [path] if path.is_file() else sorted(path.rglob("*"))
    texts = [one for one in found if one == path or _TEXT_FILE.fullmatch(one.name)]
    kinds = {one: kind for one in texts if one.is_file() and (kind := _kind(one))}
    if not kinds:
        raise InputError(
            "It holds no count files from HTSeq, STAR or featureCounts. Give a matrix file."
        )
    files = list(kinds)
    genes = _counts(files[0], *kinds[files[0]][1:]).index
    check_size(len(files), len(genes))
    values = np.empty((len(files), len(genes)), np.float32)
    for row, file in enumerate(files):
        counts = _counts(file, *kinds[file][1:])
        if len(odd := genes.symmetric_difference(counts.index)):
            raise InputError(
                f"{files[0].name} and {file.name} do not list the same genes ({name_some(odd, 3)})."
                " Keep only count files made with one annotation in the folder."
            )
        values[row] = counts if counts.index.equals(genes) else counts[genes]
    notes = []
    if others := [one.name for one in texts if one not in kinds]:
        notes.append(Note(f"Skipped files that hold no counts: {name_some(others)}."))
    if any(kind in _STAR for kind in kinds.values()):
        notes.append(Note("Took the unstranded counts of STAR's output."))
    labels = {-1: _sample_names(files)}
    numeric = np.ones(len(genes), bool)
    return Grid(values, genes, numeric, labels, samples_in_rows=True, notes=tuple(notes))


def _kind(path: Path) -> tuple[str, int, int] | None:
    with open_text(path) as stream:
        lines = [line for line in stream.readlines(2**16) if not line.startswith("#")]
    return next((kind for kind in _KINDS if re.match(kind[0], "".join(lines[:2]))), None)


def _counts(path: Path, above: int, column: int) -> pd.Series:
    with open_text(path) as stream:
        table = pd.read_csv(
            stream,
            sep="\t",
            comment="#",
            header=0 if above else None,
            usecols=[0, column],
            dtype={0: str},
            na_filter=False,
        )
    counts = pd.to_numeric(table.iloc[:, 1], errors="coerce")
    if counts.isna().any():
        gene, text = table[counts.isna()].iloc[0]
        raise InputError(f"In {path.name}, {gene!r} has {text!r} for a count. Make the file again.")
    return counts.set_axis(pd.Index(table.iloc[:, 0], dtype=object).rename(None))


def _sample_names(files: list[Path]) -> pd.Index:
    """The files' names, or their folders' where each sample has a folder of like-named files."""
    names = [sample_of_file(file.as_posix()) for file in files]
    if len(set(names)) == 1 < len(files):
        names = [file.parent.name for file in files]
    return pd.Index(names, dtype=object)
