"""The Broad Institute's CLS labels, which follow the order of their matrix."""

from pathlib import Path

import pandas as pd

from genequorum.core.errors import InputError, name_some
from genequorum.core.notes import Note
from genequorum.io.delimited import open_text
from genequorum.io.tables import Request, Sheet


def claims(path: Path) -> bool:
    return ".cls" in map(str.lower, path.suffixes[-2:])


def read_sheet(path: Path, request: Request) -> Sheet:
    with open_text(path) as stream:
        lines = [line.strip() for line in stream if line.strip()]
    if len(lines) < 3 or not lines[1].startswith("#"):
        raise InputError(
            "A CLS file has three lines: the counts, '# ' and the classes, the labels."
        )
    if lines[0].lower() == "#numeric":
        pairs = zip(lines[1::2], lines[2::2], strict=True)
        profiles = {name.lstrip("# "): values.split() for name, values in pairs}
        return Sheet(pd.DataFrame(profiles, dtype=object), positional=True)
    labels, notes = _name_classes(" ".join(lines[2:]).split(), lines[1].lstrip("#").split())
    if lines[0].split()[0] != str(len(labels)):
        raise InputError(
            f"Its first line is {lines[0]!r}, but it holds {len(labels)} labels. Correct either."
        )
    return Sheet(pd.DataFrame({"class": labels}, dtype=object), notes, positional=True)


def _name_classes(labels: list[str], classes: list[str]) -> tuple[list[str], tuple[Note, ...]]:
    used = list(dict.fromkeys(labels))
    numbers = [str(number) for number in range(len(classes))]
    if set(used) <= set(classes):
        return labels, ()
    numbered = set(used) <= set(numbers)
    if not numbered and len(used) != len(classes):
        raise InputError(
            f"It names the classes {name_some(classes)} but uses the labels {name_some(used)}. "
            "Name one class for each label."
        )
    names = dict(zip(numbers if numbered else used, classes, strict=True))
    doubt = Note(
        f"In the CLS file, label 0 is read as {classes[0]!r}, as GenePattern does; GSEA would give "
        f"that name to label {used[0]}, which comes first. Write the names as labels to be sure.",
        warning=True,
    )
    return [names[label] for label in labels], (doubt,) if numbered and used[0] != "0" else ()
