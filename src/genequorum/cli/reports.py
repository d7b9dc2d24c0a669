"""The commands demo, report and rank."""

import json
from pathlib import Path

from genequorum.cli import options
from genequorum.cli.options import RunOptions, StudyOptions
from genequorum.cli.terminal import command_line, show_table
from genequorum.core.notes import logger


def demo(
    *,
    output: options.Folder = Path("genequorum-demo"),
    top: options.Top = 50,
    force: options.Force = False,
    run: RunOptions,
) -> None:
    """Write a report on the built-in example, Golub's leukaemia study."""
    from genequorum import example_study, write_report

    study = example_study()
    logger.info("%s", study)
    _summarise(
        write_report(study, output, top=top, force=force, command=command_line(), rng=run.seed)
    )


def report(
    *,
    expression: options.Expression,
    samples: options.Samples = None,
    output: options.Folder = Path("genequorum-report"),
    top: options.Top = 50,
    target: options.Target = 0.5,
    assurance: options.Assurance = None,
    case_share: options.CaseShare = None,
    fdr: options.Fdr = 0.05,
    max_genes: options.MaxGenes = None,
    force: options.Force = False,
    study: StudyOptions,
    run: RunOptions,
) -> None:
    """Answer both questions for a pilot study, in one page."""
    from genequorum.report.folder import check_destination
    from genequorum.report.writing import FILES, write_report

    check_destination(output, FILES, force)
    page = write_report(
        study.read(expression, samples),
        output,
        top=top,
        target=target,
        assurance=assurance,
        case_share=case_share,
        fdr=fdr,
        max_genes=max_genes,
        force=force,
        command=command_line(),
        rng=run.seed,
    )
    _summarise(page)


def rank(
    *,
    expression: options.Expression,
    samples: options.Samples = None,
    top: options.Shown = None,
    study: StudyOptions,
) -> None:
    """Print genes as TSV, strongest first, with effect, p and q."""
    from genequorum import rank_genes

    show_table(rank_genes(study.read(expression, samples)).iloc[:top])


def _summarise(page: Path) -> None:
    results = json.loads(page.with_name("results.json").read_bytes())
    for question, answer in results["answers"].items():
        print(f"How many {question}? {answer['headline']}. {answer['detail']}")
    print(f"{results['verdict']['title']}. {results['verdict']['text']}")
    print(f"Report: {page}")
