"""Models as users write them: ``g1 + g3 + g1*g3``, with any characters in the genes' names."""

import re
from collections.abc import Collection, Iterable
from difflib import get_close_matches
from itertools import combinations
from typing import TypeAlias

from genequorum.core.errors import InputError, name_some

Term: TypeAlias = tuple[str, ...]
"""The genes whose product is one column of a model."""

MOST_TERMS = 100
_PIECES = re.compile(r"`[^`]*`|[+*:]|[^+*:`]+|`")
_OPERATORS = ("+", "*", ":")


def read_terms(model: str | Iterable[str], genes: Collection[str]) -> list[Term]:
    """The distinct terms of a formula or of a list of genes.

    As in R, ``a:b`` is a product and ``a*b`` is ``a + b + a:b``. The longest run of text that names
    a gene is taken as that gene; backticks mark off a name where that would be wrong.
    """
    if isinstance(model, str):
        terms = [term for summand in _summands(model, genes) for term in _expand(summand, model)]
    else:
        terms = [(_known(str(gene), genes),) for gene in model]
    distinct = list(dict.fromkeys(terms))
    if not 0 < len(distinct) <= MOST_TERMS:
        raise InputError(f"A model needs from 1 to {MOST_TERMS} terms; one has {len(distinct):,}.")
    return distinct


def _summands(formula: str, genes: Collection[str]) -> list[list[list[str]]]:
    """Nested by ``+``, then ``*``, then ``:``."""
    pieces = _PIECES.findall(formula)
    summands: list[list[list[str]]] = [[[]]]
    while True:
        gene, pieces = _take_gene(pieces, genes, formula)
        summands[-1][-1].append(gene)
        if not pieces:
            return summands
        operator, *pieces = pieces
        if operator == "+":
            summands.append([[]])
        elif operator == "*":
            summands[-1].append([])


def _take_gene(pieces: list[str], genes: Collection[str], formula: str) -> tuple[str, list[str]]:
    ends = [end for end, piece in enumerate([*pieces, "+"]) if piece in _OPERATORS]
    names = ["".join(pieces[:end]).strip().removeprefix("`").removesuffix("`") for end in ends]
    for name, end in zip(reversed(names), reversed(ends), strict=True):
        if name in genes:
            return name, pieces[end:]
    if not names[0]:
        raise InputError(f"A gene is missing in {formula!r}. Write it as in 'A + B + A*B'.")
    return _known(names[0], genes), pieces[ends[0] :]


def _known(name: str, genes: Collection[str]) -> str:
    if name in genes:
        return name
    similar = get_close_matches(name, genes, cutoff=0.7) or get_close_matches(name.upper(), genes)
    advice = f"Did you mean {name_some(similar)}?" if similar else "Join names with +, * or :."
    raise InputError(f"The study has no gene {name!r}. {advice}")


def _expand(factors: list[list[str]], formula: str) -> list[Term]:
    if 2 ** len(factors) - 1 > MOST_TERMS:
        raise InputError(f"{formula!r} expands to more than {MOST_TERMS} terms. Use fewer *.")
    return [
        tuple(sorted({gene for factor in chosen for gene in factor}))
        for size in range(1, len(factors) + 1)
        for chosen in combinations(factors, size)
    ]
