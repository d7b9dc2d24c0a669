"""The content of results.json. The page is drawn from it alone, so the two cannot disagree."""

from dataclasses import asdict
from typing import Any

from genequorum.core.records import records
from genequorum.report import sentences
from genequorum.report.analysis import Analysis
from genequorum.report.methods import methods
from genequorum.report.provenance import provenance
from genequorum.report.text_formats import plain
from genequorum.samples.plan import TARGETS
from genequorum.samples.summary import Summary

FORMAT = "genequorum-results"
FORMAT_VERSION = 1
_FEWEST_GENES_SHOWN = 200
_MOST_GENES_SHOWN = 1000


def gather(analysis: Analysis, figures: list[str], command: str | None) -> dict[str, Any]:
    settings, plan, panel = analysis.settings, analysis.plan, analysis.panel
    goal = (settings.target, settings.assurance, settings.fdr)
    summary = Summary.of(plan, *goal, lengths=True, targets=TARGETS)
    shown = min(max(settings.top, _FEWEST_GENES_SHOWN), _MOST_GENES_SHOWN)
    diagnostics = [one.to_dict() for one in panel.diagnostics]
    li_yang = analysis.li_yang
    return plain(
        {
            "format": FORMAT,
            "version": FORMAT_VERSION,
            "settings": asdict(settings),
            "answers": sentences.answers(analysis),
            "verdict": sentences.verdict(analysis),
            "study": _study(analysis),
            "samples": summary.to_dict(),
            "gaussian_model": Summary.of(analysis.gaussian, *goal, summary.power["n"]).to_dict(),
            "assumptions": analysis.assumptions.to_dict(),
            "top_genes": records(analysis.genes.head(shown)),
            "panel": panel.to_dict() | {"diagnostics": diagnostics},
            "li_yang": li_yang and li_yang.to_dict(),
            "notices": sentences.notices(analysis, summary.power)
            | {
                "panel_size": panel.size_sentence,
                "li_yang": li_yang and str(li_yang),
                "learning_curve": panel.learning_sentence,
            },
            "methods": methods(analysis),
            "figures": figures,
            "provenance": provenance(analysis.study, command),
        }
    )


def _study(analysis: Analysis) -> dict[str, Any]:
    study, components = analysis.study, analysis.components
    return {
        "samples": len(study.samples),
        "subjects": study.n if study.subjects is None else len(set(study.subjects)),
        "genes_given": len(study.measured),
        "genes": len(study.genes),
        "scale": study.preparation.scale,
        "outcome": study.outcome_name,
        "kind": study.outcome.kind,
        "description": study.outcome.describe(),
        "effect": study.outcome.effect_name,
        "covariates": list(study.coding.levels),
        "notes": [asdict(note) for note in study.notes],
        "components": {
            "genes": components.genes,
            "shares": components.shares,
            "scores": dict(zip(study.samples, components.scores.round(4), strict=True)),
        },
    }
