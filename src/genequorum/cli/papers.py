"""The commands that reproduce the two source papers."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Exit, Option

from genequorum.cli import options
from genequorum.cli.options import RunOptions
from genequorum.cli.terminal import show
from genequorum.core.notes import logger

if TYPE_CHECKING:
    from genequorum.papers.reproduction import Reproduction


def jacobovic(
    *,
    output: options.Folder = Path("genequorum-jacobovic"),
    replicates: Annotated[int, Option(help="Simulated studies at each size.", min=2)] = 1000,
    force: options.Force = False,
    json: options.Json = False,
    run: RunOptions,
) -> None:
    """Jacobovic's two figures: 910 samples suffice where the Gaussian model asks for 96,000."""
    from genequorum.papers.jacobovic_reproduction import reproduce_jacobovic

    _finish(reproduce_jacobovic(replicates=replicates, rng=run.seed), output, force, json)


def li_yang(
    *,
    golub: Annotated[
        Path, Argument(help="The folder with Golub's training and test files.", show_default=False)
    ],
    output: options.Folder = Path("genequorum-li-yang"),
    force: options.Force = False,
    json: options.Json = False,
) -> None:
    """Li and Yang's tables and plots, from Golub's data."""
    from genequorum.papers.li_yang import reproduce_li_yang

    _finish(reproduce_li_yang(golub), output, force, json)


def _finish(result: "Reproduction", output: Path, force: bool, json: bool) -> None:
    from genequorum.report.figures import save_figures
    from genequorum.report.folder import staged

    with staged(output, force) as scratch:
        save_figures(result.figures, scratch)
        result.curves.to_csv(scratch / "curves.csv", index=False)
        result.table.to_csv(scratch / "comparison.csv", index=False)
    show(result, json)
    logger.info("Figures and tables: %s", output)
    if not result.agrees:
        raise Exit(1)
