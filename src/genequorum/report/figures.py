"""Which figures a report has, and their files."""

import warnings
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from typing import Any, TypeAlias

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from genequorum.core.progress import track
from genequorum.plots.components import plot_components
from genequorum.report.analysis import Analysis

Drawing: TypeAlias = Callable[[Axes], object]

# Fixed margins: fitting them to the labels would draw each figure twice more.
_SIZE = (5.6, 3.7)
_MARGINS = {"left": 0.145, "right": 0.96, "bottom": 0.145, "top": 0.9}
_SETTINGS: Any = {
    "svg.fonttype": "none",
    "svg.hashsalt": "genequorum",
    "font.size": 10.5,
    "legend.fontsize": 9,
}


def report_figures(analysis: Analysis) -> dict[str, Drawing]:
    plan, panel, settings = analysis.plan, analysis.panel, analysis.settings
    overlap = partial(plan.plot, target=settings.target, beside=analysis.gaussian)
    marks = {}
    if answers := analysis.li_yang:
        marks = {"AIC": answers.by_aic, "BIC": answers.by_bic, "averaging": answers.effective_genes}
    outcome, components = analysis.study.outcome, analysis.components
    return {
        "overlap": overlap,
        "overlap_truth": partial(overlap, against="truth"),
        "lengths": plan.plot_lengths,
        "power": partial(plan.plot_power, fdr=settings.fdr),
        "scores": analysis.assumptions.plot_histogram,
        **{
            f"assumption_{check.number.replace('.', '_')}": check.plot
            for check in analysis.assumptions
        },
        "panel_size": partial(panel.plot, marks=marks),
        "learning_curve": panel.plot_learning_curve,
        **{one.name: one.plot for one in panel.diagnostics},
        "components": partial(
            plot_components,
            components.scores,
            components.shares,
            outcome.strata,
            outcome.stratum_names,
        ),
    }


def save_figures(drawings: Mapping[str, Drawing], folder: Path) -> None:
    """Write NAME.svg and NAME.png for each."""
    folder.mkdir(exist_ok=True)
    with matplotlib.rc_context(_SETTINGS), warnings.catch_warnings():
        # A label in a script that the font lacks is still right in the SVG, and so on the page.
        warnings.filterwarnings("ignore", "Glyph .* missing")
        for name, draw in track(drawings.items(), len(drawings), "Drawing figures"):
            figure = Figure(_SIZE)
            figure.subplots_adjust(**_MARGINS)
            draw(figure.add_subplot())
            figure.savefig(folder / f"{name}.svg", metadata={"Date": None})
            figure.savefig(folder / f"{name}.png", dpi=150)
