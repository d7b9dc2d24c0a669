"""Li and Yang's tables and plots, from Golub's leukaemia data."""

import os
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
from scipy import special

from genequorum.core.arrays import Floats
from genequorum.panel import criteria, logistic
from genequorum.panel.averaging import AveragedClassifier
from genequorum.panel.averaging_weights import SCHEMES
from genequorum.panel.comparison import FIXED, RANDOM, tabulate_models
from genequorum.panel.logistic_model import LogisticModel, fit_model
from genequorum.panel.single_genes import fit_single_genes
from genequorum.panel.single_genes_kernel import Steps
from genequorum.papers import li_yang_published as published
from genequorum.papers.golub import read_golub
from genequorum.papers.reproduction import Comparison, Reproduction
from genequorum.plots.averaging import plot_error_curves
from genequorum.plots.papers import plot_deviance_ranking, plot_test_against_train
from genequorum.study.study import Study

if TYPE_CHECKING:
    from matplotlib.axes import Axes

NEWTON_STEPS = 10
PLOTTED_MODELS = 200
_STEEP = 1e9  # makes a logistic curve a step
_NULLS = {"fixed prob": FIXED, "random guess": RANDOM}


def reproduce_li_yang(folder: str | os.PathLike[str]) -> Reproduction:
    """Recompute every number that Li and Yang print, and draw their plots.

    ``folder`` holds Golub's data. ``curves`` has the errors of each weighting scheme against the
    number of models averaged.
    """
    train, test = read_golub(folder)
    genes = fit_single_genes(train).sort_values("rank")
    ranked = genes.index.tolist()

    def numbered(*numbers: int) -> list[str]:
        return [train.measured[number - 1] for number in numbers]

    singles = {
        f"#{rank} g{number}{description}": numbered(number)
        for rank, (number, description, _) in published.SINGLE_GENE.items()
    }
    multiples = {
        name: ranked[:model] if isinstance(model, int) else numbered(*model)
        for name, (model, _) in published.MULTI_GENE.items()
    }
    models = tabulate_models(train, multiples | singles, test, _fit_as_published).table
    ranks = {name: genes.loc[gene, "rank"] for name, (gene,) in singles.items()}
    rows = [*_table_rows(models, ranks, train.n, test.n), *_text_rows(models, genes, train)]

    best = [[gene] for gene in ranked[:PLOTTED_MODELS]]
    errors = tabulate_models(train, best, test, _fit_as_published).table.drop([FIXED, RANDOM])
    curves = _averaging_curves(train, test)
    on_test = {scheme: curves[scheme, "test"].iloc[:PLOTTED_MODELS] for scheme in SCHEMES}
    flat = pd.concat(
        [curve.add_prefix(f"{scheme}_{part}_") for (scheme, part), curve in curves.items()], axis=1
    )
    figures: dict[str, Callable[[Axes], object]] = {
        "ranking": partial(
            plot_deviance_ranking, genes["deviance"].to_numpy(), models.loc[FIXED, "deviance"]
        ),
        "test_against_train_mse": partial(
            plot_test_against_train, errors["train_mse"], errors["test_mse"], "mse"
        ),
        "test_against_train_errors": partial(
            plot_test_against_train,
            1 - errors["train_accuracy"],
            1 - errors["test_accuracy"],
            "error_rate",
        ),
        "averaging_mse": partial(plot_error_curves, on_test, "mse"),
        "averaging_errors": partial(plot_error_curves, on_test, "error_rate"),
    }
    return Reproduction(
        "Li and Yang: How many genes are needed for a discriminant microarray data analysis?",
        pd.DataFrame(rows),
        flat.iloc[[*range(PLOTTED_MODELS), -1]].reset_index(),
        figures,
        f"Every model of several genes separates the classes, so it has no maximum likelihood. The "
        f"paper's figures for them are those of {NEWTON_STEPS} Newton steps from zero, a rule used "
        "only here. A decimal agrees if it is within one unit of its last printed digit. The "
        "limits against a random guess are not printed in the paper, but follow from its table.",
    )


def _fit_as_published(terms: Floats, y: Floats) -> LogisticModel:
    """Where genes separate the classes, stop where the authors' software did."""
    model = fit_model(terms, y)
    if not model.separated:
        return model
    design = model.basis.design(terms)
    if terms.shape[1] == 1:
        step = Steps.fit(design[:, 1:], y)
        return replace(model, coefficients=_STEEP * np.append(-step.position, step.direction))
    coefficients = np.zeros(design.shape[1])
    for _ in range(NEWTON_STEPS):
        coefficients += logistic.newton_step(design, design @ coefficients, y)
    deviance = float(logistic.deviance(design @ coefficients, y))
    return replace(model, coefficients=coefficients, deviance=deviance)


def _table_rows(
    models: pd.DataFrame, ranks: dict[str, int], train_size: int, test_size: int
) -> Iterator[Comparison]:
    computed = models[["parameters", "deviance", "aic", "delta_aic", "bic", "delta_bic"]].assign(
        p_train=train_size - models["train_errors"], p_test=test_size - models["test_errors"]
    )

    def row(table: str, name: str, printed: str) -> Iterator[Comparison]:
        values = computed.loc[_NULLS.get(name, name)]
        for cell in zip(published.QUANTITIES, printed.split(), values, strict=True):
            yield _compare(table, name, *cell)

    for name, (_, printed) in published.MULTI_GENE.items():
        yield from row("multi", name, printed)
    for name, printed in published.NO_GENE.items():
        yield from row("no_gene", name, printed)
    for name, (rank, (*_, printed)) in zip(ranks, published.SINGLE_GENE.items(), strict=True):
        yield _compare("single", name, "rank", str(rank), ranks[name])
        yield from row("single", name, printed)


def _text_rows(models: pd.DataFrame, genes: pd.DataFrame, train: Study) -> Iterator[Comparison]:
    printed = published.RELATIVE_WEIGHTS.split()
    weights = genes["weight"].iloc[: len(printed)] / genes["weight"].iloc[0]
    for (gene, weight), text in zip(weights.items(), printed, strict=True):
        yield _compare("weights", f"g{train.measured.get_loc(gene) + 1}", "w/w1", text, weight)
    yield _compare("weights", "top 2", "w1/w2", published.FIRST_OVER_SECOND, 1 / weights.iloc[1])
    yield _compare("weights", "top 10", "effective terms", published.EFFECTIVE_TERMS, weights.sum())
    for name, texts in published.GENE_LIMITS.items():
        null = models.loc[_NULLS[name]]
        limits = criteria.gene_limits(null["deviance"], train.n, null["parameters"])
        for (criterion, limit), text in zip(limits.items(), texts.split(), strict=True):
            yield _compare("limits", name, criterion.upper(), text, limit)
    level = special.chdtrc(1, criteria.aic(0.0, 1))
    yield _compare("text", "AIC vs LRT", "level", published.AIC_AS_TEST_LEVEL, level)


def _compare(table: str, model: str, quantity: str, printed: str, computed: float) -> Comparison:
    """The authors took differences of rounded numbers, so the last digit can be one off."""
    decimals = len(printed.partition(".")[2])
    agrees = abs(computed - float(printed)) <= (10.0**-decimals if decimals else 1e-9)
    return Comparison(table, model, quantity, printed, float(computed), bool(agrees))


def _averaging_curves(train: Study, test: Study) -> dict[tuple[str, str], pd.DataFrame]:
    sets = {
        "train": (train.values, train.outcome.strata),
        "test": (test.values, test.outcome.strata),
    }
    curves = {}
    for scheme in SCHEMES:
        average = AveragedClassifier(scheme, n_models=None, separated="limit").fit(*sets["train"])
        for part, samples in sets.items():
            curves[scheme, part] = average.error_curve(*samples)
    return curves
