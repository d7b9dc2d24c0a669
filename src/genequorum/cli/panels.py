"""The commands about panels: genes and predict."""

import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from genequorum.cli import options
from genequorum.cli.options import RunOptions, StudyOptions
from genequorum.cli.terminal import show, show_json, show_table


def genes(
    *,
    expression: options.Expression,
    samples: options.Samples = None,
    method: Annotated[
        str, Option(help="auto; or aic, bic or ebic for Li and Yang's two-step search.")
    ] = "auto",
    max_genes: options.MaxGenes = None,
    output: Annotated[
        Path | None, Option("--output", "-o", help="Save the panel, for predict.", metavar="FILE")
    ] = None,
    force: options.Force = False,
    json: options.Json = False,
    study: StudyOptions,
    run: RunOptions,
) -> None:
    """Choose a panel of genes, and measure it on samples that it has not seen."""
    from genequorum import select_panel
    from genequorum.report.folder import check_destination, staged

    if output:
        check_destination(
            output.parent, [output.name], force, map(str, [expression, *(samples or ())])
        )
    panel = select_panel(
        study.read(expression, samples), method=method, max_genes=max_genes, rng=run.seed
    )
    if output:
        with staged(output.parent, force) as scratch:
            panel.save(scratch / output.name)
    show(panel, json)


def predict(
    *,
    panel: Annotated[
        Path, Argument(help="A saved panel, such as a report's panel.json.", show_default=False)
    ],
    expression: options.Expression,
    samples: Annotated[
        list[Path] | None,
        Argument(
            help="A sample sheet with the panel's covariates, or with labels to validate against.",
            show_default=False,
        ),
    ] = None,
    outcome: options.Outcome = None,
    time: options.Time = None,
    event: options.Event = None,
    groups: options.Groups = None,
    layer: options.Layer = None,
    sheet: options.Sheet = None,
    json: options.Json = False,
) -> None:
    """Print a saved panel's predictions as TSV. With labels, also validate it."""
    from genequorum.core.records import records
    from genequorum.panel.applying import apply_panel

    predictions, evaluation = apply_panel(
        panel,
        expression,
        samples or [],
        outcome=outcome,
        time=time,
        event=event,
        groups=groups,
        layer=layer,
        sheet=sheet,
    )
    if json:
        show_json(
            {"predictions": records(predictions), "validation": evaluation and evaluation.to_dict()}
        )
        return
    show_table(predictions)
    if evaluation:
        print(evaluation, file=sys.stderr)  # stdout stays one table
