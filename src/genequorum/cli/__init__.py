"""Arguments in, library call, output. Scientific libraries load only once a command runs."""

import sys
from typing import Annotated

import typer

from genequorum.cli import panels, papers, reports, samples
from genequorum.cli.running import runnable
from genequorum.core.version import VERSION

app = typer.Typer(
    help="How many samples a reproducible gene list needs, and how many genes a predictor needs.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)

_COMMANDS = {
    "Both answers": (reports.demo, reports.report),
    "Their parts": (reports.rank, samples.check, samples.samples, panels.genes),
    "Beyond one pilot": (panels.predict, samples.scenario, samples.compare),
}
for _group, _functions in _COMMANDS.items():
    for _function in _functions:
        app.command(rich_help_panel=_group)(runnable(_function))

_reproduce = typer.Typer(
    help="Recompute a source paper's numbers and figures.", no_args_is_help=True
)
_reproduce.command()(runnable(papers.jacobovic))
_reproduce.command()(runnable(papers.li_yang))
app.add_typer(_reproduce, name="reproduce", rich_help_panel="Beyond one pilot")


def _show_version(asked: bool) -> None:
    if asked:
        print(f"genequorum {VERSION}")
        raise typer.Exit


@app.callback()
def _common(
    version: Annotated[
        bool,
        typer.Option("--version", callback=_show_version, is_eager=True, help="Print the version."),
    ] = False,
) -> None:
    pass


def main() -> None:
    # Gene names may hold any character, whatever the locale.
    sys.stdout.reconfigure(encoding="utf-8")  # type: ignore[union-attr]
    app(prog_name="genequorum")
