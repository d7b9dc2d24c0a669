"""From a study to a folder with the report."""

import json
import os
from pathlib import Path

import numpy as np

from genequorum.core.arrays import Seed
from genequorum.report.analysis import Analysis, Settings
from genequorum.report.figures import report_figures, save_figures
from genequorum.report.folder import check_destination, staged
from genequorum.report.page import render_page
from genequorum.report.results import gather
from genequorum.report.text_formats import as_json, as_tsv
from genequorum.study.study import Study, expect_study

FILES = ("report.html", "results.json", "genes.tsv", "panel.json")


def write_report(
    study: Study,
    folder: str | os.PathLike[str],
    *,
    top: int = 50,
    target: float = 0.5,
    assurance: float | None = None,
    case_share: float | None = None,
    fdr: float = 0.05,
    max_genes: int | None = None,
    force: bool = False,
    command: str | None = None,
    rng: Seed = None,
) -> Path:
    """Answer both questions, and write report.html, results.json, genes.tsv, panel.json, figures/.

    The files appear together or not at all. Other files in the folder are left alone.

    Parameters
    ----------
    top, case_share
        As in ``plan_samples``.
    target, assurance, fdr
        As in a plan's ``required`` and ``power``.
    max_genes
        As in ``select_panel``.
    force
        Replace an earlier report.
    command
        The command line to record.

    Returns
    -------
    Path
        That of report.html.
    """
    expect_study(study)
    folder = Path(folder)
    check_destination(folder, FILES, force, study.sources)
    # The report records a whole number from which it can be made again.
    seed = int(
        rng if isinstance(rng, int | np.integer) else np.random.default_rng(rng).integers(2**31)
    )
    analysis = Analysis.of(
        study, Settings(top, target, assurance, case_share, fdr, max_genes, seed)
    )
    figures = report_figures(analysis)
    results = gather(analysis, list(figures), command)
    with staged(folder, force, _earlier_figures(folder)) as scratch:
        save_figures(figures, scratch / "figures")
        analysis.panel.save(scratch / "panel.json")
        texts = {
            "results.json": as_json(results),
            "genes.tsv": as_tsv(analysis.genes),
            "report.html": render_page(results, scratch / "figures"),
        }
        for name, text in texts.items():
            (scratch / name).write_text(text, encoding="utf-8", newline="")
    return folder / "report.html"


def _earlier_figures(folder: Path) -> list[Path]:
    """The figures that an earlier report in this folder lists as its own."""
    try:
        names = json.loads((folder / "results.json").read_bytes())["figures"]
        files = {f"{name}.{suffix}" for name in names for suffix in ("svg", "png")}
    except (OSError, ValueError, LookupError, TypeError):
        return []
    return [path for path in (folder / "figures").glob("*") if path.name in files]
