"""Arguments that several commands share, each declared once."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from genequorum.core.errors import InputError
from genequorum.core.notes import logger

if TYPE_CHECKING:
    from genequorum.study.study import Study


def _in(panel: str, text: str, *flags: str, **settings: Any) -> Any:
    return Option(*flags, help=text, rich_help_panel=panel, **settings)


Expression = Annotated[
    Path, Argument(help="The expression matrix, or a folder of count files.", show_default=False)
]
Samples = Annotated[
    list[Path] | None,
    Argument(
        help="The sample sheet, unless the expression file holds the outcome.", show_default=False
    ),
]
Outcome = Annotated[
    str | None, _in("Study", "The column of two groups, or of a quantity.", metavar="COLUMN")
]
Time = Annotated[str | None, _in("Study", "For survival: the follow-up time.", metavar="COLUMN")]
Event = Annotated[
    str | None, _in("Study", "For survival: whether the event happened.", metavar="COLUMN")
]
Groups = Annotated[
    tuple[str, str] | None,
    _in("Study", "The two groups to compare; the second may be 'rest'.", metavar="CASE CONTROL"),
]
Where = Annotated[
    list[str] | None, _in("Study", "Use only these samples. Repeatable.", metavar="COLUMN=VALUE")
]
Layer = Annotated[str | None, _in("Study", "The layer of an .h5ad file.", metavar="NAME")]
Sheet = Annotated[str | None, _in("Study", "The worksheet of a workbook.", metavar="NAME")]

Top = Annotated[int, Option(help="The length of the gene list.", min=1)]
Shown = Annotated[int | None, Option(help="Print only this many genes.", min=1)]
Target = Annotated[float, Option(help="The overlap to reach, from 0 to 1.")]
Assurance = Annotated[
    float | None, Option(help="The chance that one actual study reaches the target, such as 0.9.")
]
CaseShare = Annotated[float | None, Option(help="The share of cases in the planned study.")]
Fdr = Annotated[float, Option(help="The false discovery rate for power.")]
MaxGenes = Annotated[int | None, Option(help="The most genes that the panel may have.", min=1)]
Folder = Annotated[Path, Option("--output", "-o", help="The folder to write.", metavar="DIR")]
Force = Annotated[bool, Option("--force", help="Replace the output of an earlier run.")]
Json = Annotated[bool, Option("--json", help="Print JSON.")]


@dataclass(frozen=True)
class StudyOptions:
    outcome: Outcome = None
    time: Time = None
    event: Event = None
    groups: Groups = None
    covariate: Annotated[
        list[str] | None, _in("Study", "A column to adjust for. Repeatable.", metavar="COLUMN")
    ] = None
    subject: Annotated[
        str | None, _in("Study", "Who each sample came from, if subjects repeat.", metavar="COLUMN")
    ] = None
    where: Where = None
    scale: Annotated[
        str,
        _in("Study", "auto, counts, unlogged, log, ranks or as-is.", "--scale", metavar="SCALE"),
    ] = "auto"
    kind: Annotated[
        str | None,
        _in(
            "Study",
            "'continuous' takes a few whole numbers for a quantity.",
            "--kind",
            metavar="KIND",
        ),
    ] = None
    layer: Layer = None
    sheet: Sheet = None

    def read(self, expression: Path, samples: list[Path] | None) -> "Study":
        from genequorum.study.reading import read_study

        study = read_study(
            expression,
            samples or None,
            outcome=self.outcome,
            time=self.time,
            event=self.event,
            groups=self.groups,
            covariates=self.covariate or (),
            subject=self.subject,
            where=_conditions(self.where or []),
            scale=self.scale,
            layer=self.layer,
            sheet=self.sheet,
            kind=self.kind,
        )
        logger.info("%s", study)
        return study


@dataclass(frozen=True)
class RunOptions:
    seed: Annotated[int, _in("Running", "The same seed gives the same result.", min=0)] = 0
    threads: Annotated[
        int | None, _in("Running", "How many cores to use; all by default.", min=1)
    ] = None
    scheduler: Annotated[
        str | None, _in("Running", "A Dask scheduler to hand the long loops to.", metavar="ADDRESS")
    ] = None
    quiet: Annotated[
        bool, _in("Running", "Show warnings and errors, but no notes or progress.", "--quiet", "-q")
    ] = False


def _conditions(texts: list[str]) -> dict[str, list[str]] | None:
    """Values given for one column are alternatives; different columns must all match."""
    conditions: dict[str, list[str]] = {}
    for text in texts:
        column, equals, value = text.partition("=")
        if not equals:
            raise InputError(f"--where takes COLUMN=VALUE, such as tissue=tumour; got {text!r}.")
        conditions.setdefault(column.strip(), []).append(value.strip())
    return conditions or None
