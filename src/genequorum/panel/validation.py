"""Nested cross-validation: everything is learnt again in each fold, from the values as given."""

import threading
from dataclasses import dataclass
from functools import cache

import numpy as np

from genequorum.core.arrays import Floats, Ints
from genequorum.core.parallel import map_seeded
from genequorum.outcomes.interface import Outcome
from genequorum.panel.folds import deal, most_folds
from genequorum.panel.search import Search
from genequorum.panel.training import Model, Training
from genequorum.study.preparation import Preparation

_SIZES = (1, 2, 3, 4, 6, 8, 11, 15, 20, 30, 50, 75, 100, 150, 200, 300, 500)
_PARTS = 8
_LEARNING_PARTS = (1, 2, 4)  # of _PARTS: the shares of a fold's training samples that are tried
_FEWEST_TO_LEARN = 3  # subjects of the scarce kind
_COPIES_BYTES = 2**28


@dataclass(frozen=True, eq=False)
class Task:
    """What every fold shares."""

    values: Floats
    preparation: Preparation
    outcome: Outcome
    covariates: Floats
    subjects: Ints
    search: Search


@dataclass(frozen=True, eq=False)
class Validation:
    """Each sample's linear predictor from models that never saw its subject.

    Attributes
    ----------
    folds
        Repeats × samples.
    chosen, gene_scores
        Repeats × samples: the predictor of the size that each fold chose, and its genes' part.
    by_size
        Repeats × samples × ``sizes``. The first size is 0: the covariates alone.
    by_samples
        Repeats × samples × ``training_sizes``. The last is ``chosen``.
    panels
        The genes of each fold's panel, as columns of the values as given.
    """

    folds: Ints
    chosen: Floats
    gene_scores: Floats
    sizes: list[int]
    by_size: Floats
    training_sizes: list[int]
    by_samples: Floats
    panels: list[Ints]


@dataclass(frozen=True, eq=False)
class _Fold:
    train: Ints
    test: Ints
    sizes: list[int]
    repeat: int
    share: int = -1


def validate(task: Task, folds: int, repeats: int, rng: np.random.Generator) -> Validation:
    limit = min(task.search.limit, len(task.preparation.kept))
    sizes = [0, *(size for size in _SIZES if size < limit), limit]
    dealt = np.array([deal(task.outcome, task.subjects, folds, rng) for _ in range(repeats)])
    full = [
        _Fold(np.flatnonzero(row != fold), np.flatnonzero(row == fold), sizes, repeat)
        for repeat, row in enumerate(dealt)
        for fold in range(folds)
    ]
    learning = _smaller_folds(task, full, rng)
    units = full + [fold for group in learning for fold in group]
    results = map_seeded(_run_fold, task, units, rng, "Validating the panel")

    eta = np.empty((*dealt.shape, 2 + len(sizes)))
    by_samples = np.empty((*dealt.shape, len(learning) + 1))
    for fold, (_, predictions) in zip(units, results, strict=True):
        if fold.sizes:
            eta[fold.repeat, fold.test] = predictions
        by_samples[fold.repeat, fold.test, fold.share] = predictions[:, 0]
    training_sizes = [
        round(np.mean([len(np.unique(task.subjects[fold.train])) for fold in group]))
        for group in (*learning, full)
    ]
    panels = [genes for genes, _ in results[: len(full)]]
    # Past the end of every fold's path, a larger size only repeats the one before.
    reached = max(np.flatnonzero(np.diff(eta[..., 2:]).any(axis=(0, 1))), default=0) + 2
    by_size, sizes = eta[..., 2:][..., :reached], sizes[:reached]
    return Validation(
        dealt, eta[..., 0], eta[..., 1], sizes, by_size, training_sizes, by_samples, panels
    )


def _smaller_folds(task: Task, full: list[_Fold], rng: np.random.Generator) -> list[list[_Fold]]:
    """The same test samples with nested subsets of the training samples, smallest first."""
    parts = [
        deal(task.outcome.take(fold.train), task.subjects[fold.train], _PARTS, rng) for fold in full
    ]
    groups: list[list[_Fold]] = []
    for kept in _LEARNING_PARTS:
        group = [
            _Fold(fold.train[part < kept], fold.test, [], fold.repeat, len(groups))
            for fold, part in zip(full, parts, strict=True)
        ]
        if all(
            most_folds(task.outcome.take(fold.train), task.subjects[fold.train]) >= _FEWEST_TO_LEARN
            for fold in group
        ):
            groups.append(group)
    return groups


def _run_fold(task: Task, fold: _Fold, rng: np.random.Generator) -> tuple[Ints, Floats]:
    """The fold's panel, and for its test samples: the predictor, its genes' part, each size's."""
    preparation = task.preparation.refit(task.values, fold.train)
    with _slots(max(_COPIES_BYTES // task.values.nbytes, 1)):
        chosen, *others = _fit_fold(task, fold, preparation, rng)
    x, covariates = preparation.transform(task.values, fold.test), task.covariates[fold.test]
    first, *rest = (model.predict(x[:, model.genes], covariates) for model in (chosen, *others))
    columns = [first, chosen.gene_score(x[:, chosen.genes]), *rest]
    return preparation.kept[chosen.genes], np.column_stack(columns)


def _fit_fold(
    task: Task, fold: _Fold, preparation: Preparation, rng: np.random.Generator
) -> list[Model]:
    training = Training(
        preparation.transform(task.values, fold.train),
        task.outcome.take(fold.train),
        task.covariates[fold.train],
        task.subjects[fold.train],
    )
    path = task.search.run(training, rng)
    sizes = (path.size, *fold.sizes)
    return [path.model(size) if size else training.without_genes() for size in sizes]


@cache
def _slots(count: int) -> threading.Semaphore:
    """Limits how many threads of a process hold a prepared copy of the matrix."""
    return threading.Semaphore(count)
