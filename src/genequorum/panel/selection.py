"""From a study to a validated panel."""

from collections import Counter

import numpy as np
import pandas as pd

from genequorum.core.arrays import Seed
from genequorum.core.errors import InputError
from genequorum.core.parallel import one_blas_thread
from genequorum.panel.diagnostics import as_diagnostics
from genequorum.panel.folds import most_folds
from genequorum.panel.performance import CROSS_VALIDATION_INFLATION, Scorer
from genequorum.panel.predictor import tabulate
from genequorum.panel.result import Gain, Panel
from genequorum.panel.search import Search, check_count
from genequorum.panel.stability import find_stand_ins, measure_stability
from genequorum.panel.training import Model, Training
from genequorum.panel.validation import Task, Validation, validate
from genequorum.study.study import Study, expect_study

_FEWEST_FOLDS = 3
_MOST_REPEATS = 5
_PREDICTIONS = 600  # by default, repeat until about this many subjects have been predicted


@one_blas_thread()
def select_panel(
    study: Study,
    *,
    method: str = "auto",
    max_genes: int | None = None,
    folds: int = 10,
    repeats: int | None = None,
    level: float = 0.9,
    rng: Seed = None,
) -> Panel:
    """Choose a few genes that predict the outcome, and measure them on unseen samples.

    Preparation, screening, the choice of size and calibration are all learnt again inside each
    fold. Folds are stratified and keep a subject's samples together. Covariates stay in the model.

    Parameters
    ----------
    method
        ``"auto"``: forward selection under shrinkage, calibrated by cross-validation. ``"aic"``,
        ``"bic"``, ``"ebic"``: Li and Yang's screen and stepwise search, without shrinkage.
    max_genes
        The most genes that the panel may have; 50 by default.
    folds
        Fewer are used where some would have no case, control or event.
    repeats
        Of the whole cross-validation. By default from 5 in a small study to 1 in a large one.
    level
        Of the intervals.

    Returns
    -------
    Panel
        Its ``genes`` are empty where validation shows nothing better than chance, or than the
        covariates alone.
    """
    expect_study(study)
    search, stream = Search(method, max_genes), np.random.default_rng(rng)
    outcome = study.outcome
    subjects = np.arange(len(outcome)) if study.subjects is None else study.subjects
    scorer = Scorer(outcome, subjects, level, CROSS_VALIDATION_INFLATION)
    task = Task(study.values, study.preparation, outcome, study.covariates, subjects, search)
    folds, repeats = _plan_folds(task, folds, repeats)
    training = Training(study.x, outcome, study.covariates, subjects)
    path = search.run(training, stream)
    validation = validate(task, folds, repeats, stream)

    performance = scorer.performance(validation.chosen, validation.folds)
    adjusted = bool(study.covariates.shape[1])
    gain = Gain(performance.index[0], **scorer.gain(validation)) if adjusted else None
    helps = scorer.genes_help(study.covariates, validation)
    model = path.model(path.size) if helps else training.without_genes()
    preparation, needed = study.preparation.restrict(model.genes) if helps else (None, model.genes)
    readout = outcome.readout(model.predict(study.x[:, model.genes], study.covariates))
    by_size = scorer.tallies(validation.by_size, validation.folds)[0]
    sizes = pd.Index(validation.sizes, name="genes")
    learning_curve, learning_sentence = scorer.learning_curve(validation)
    unseen = validation.chosen.mean(axis=0)
    return Panel(
        outcome_name=study.outcome_name,
        trained_on=outcome.describe(),
        method=method,
        table=_gene_table(study, training, model, validation),
        intercept=model.intercept,
        covariate_coefficients=dict(
            zip(study.coding.names, model.covariate_coefficients.tolist(), strict=True)
        ),
        coding=study.coding,
        readout=readout,
        measured=study.measured[needed].tolist(),
        preparation=preparation,
        performance=performance,
        level=level,
        by_size=scorer.intervals(by_size).set_axis(sizes).iloc[0 if adjusted else 1 :],
        smallest=scorer.smallest_as_good(by_size, validation.sizes) if helps else 0,
        learning_curve=learning_curve,
        learning_sentence=learning_sentence,
        stability=measure_stability(validation.panels),
        over_covariates=gain,
        out_of_fold=tabulate(outcome.readout(unseen), study.samples, unseen),
        diagnostics=as_diagnostics(outcome.curves(unseen, outcome.readout(unseen))),
        folds=folds,
        repeats=repeats,
    )


def _plan_folds(task: Task, folds: int, repeats: int | None) -> tuple[int, int]:
    check_count("The number of folds", folds, 2)
    possible = most_folds(task.outcome, task.subjects)
    subjects = len(np.unique(task.subjects))
    if possible < _FEWEST_FOLDS:
        raise InputError(
            f"A panel cannot be validated on {subjects} subjects ({task.outcome.describe()}). It "
            f"needs {2 * _FEWEST_FOLDS} subjects, and {_FEWEST_FOLDS} in each group or with events."
        )
    if repeats is None:
        repeats = min(-(-_PREDICTIONS // subjects), _MOST_REPEATS)
    check_count("The number of repeats", repeats, 1)
    return int(min(folds, possible)), int(repeats)


def _gene_table(
    study: Study, training: Training, model: Model, validation: Validation
) -> pd.DataFrame:
    times = Counter(np.concatenate(validation.panels).tolist())
    chosen = [times[gene] / len(validation.panels) for gene in study.preparation.kept[model.genes]]
    stand_ins = [study.genes[genes].tolist() for genes in find_stand_ins(training, model)]
    return pd.DataFrame(
        {"coefficient": model.coefficients, "chosen": chosen, "stand_ins": stand_ins},
        index=study.genes[model.genes].rename("gene"),
    )
