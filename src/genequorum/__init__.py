"""How many samples a reproducible gene list needs, and how many genes a predictor needs."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from genequorum.core.version import VERSION

__version__ = VERSION

if TYPE_CHECKING:
    from genequorum import theory as theory
    from genequorum.core.errors import InputError as InputError
    from genequorum.panel.averaging import AveragedClassifier as AveragedClassifier
    from genequorum.panel.comparison import compare_models as compare_models
    from genequorum.panel.estimators import PanelClassifier as PanelClassifier
    from genequorum.panel.estimators import PanelRegressor as PanelRegressor
    from genequorum.panel.estimators import PanelSurvival as PanelSurvival
    from genequorum.panel.selection import select_panel as select_panel
    from genequorum.panel.single_genes import fit_single_genes as fit_single_genes
    from genequorum.panel.storage import load_panel as load_panel
    from genequorum.papers.jacobovic import simulate_overlap as simulate_overlap
    from genequorum.ranking.table import rank_genes as rank_genes
    from genequorum.report.writing import write_report as write_report
    from genequorum.samples.assumptions import check_assumptions as check_assumptions
    from genequorum.samples.comparison import compare_studies as compare_studies
    from genequorum.samples.planning import plan_samples as plan_samples
    from genequorum.samples.scenario import plan_scenario as plan_scenario
    from genequorum.study.example import example_study as example_study
    from genequorum.study.reading import read_study as read_study
    from genequorum.study.responses import Survival as Survival
    from genequorum.study.study import Study as Study

# Names load on first use, so that `genequorum --help` imports no scientific library.
_HOMES = {
    "AveragedClassifier": "panel.averaging",
    "InputError": "core.errors",
    "PanelClassifier": "panel.estimators",
    "PanelRegressor": "panel.estimators",
    "PanelSurvival": "panel.estimators",
    "Study": "study.study",
    "Survival": "study.responses",
    "check_assumptions": "samples.assumptions",
    "compare_models": "panel.comparison",
    "compare_studies": "samples.comparison",
    "example_study": "study.example",
    "fit_single_genes": "panel.single_genes",
    "load_panel": "panel.storage",
    "plan_samples": "samples.planning",
    "plan_scenario": "samples.scenario",
    "rank_genes": "ranking.table",
    "read_study": "study.reading",
    "select_panel": "panel.selection",
    "simulate_overlap": "papers.jacobovic",
    "write_report": "report.writing",
}

__all__ = [*_HOMES, "theory"]


def __getattr__(name: str) -> Any:
    if name == "theory":
        return import_module(f"{__name__}.theory")
    if name in _HOMES:
        return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return sorted(__all__)
