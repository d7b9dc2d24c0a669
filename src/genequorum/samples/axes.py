"""The directions in which genes move together, learnt from the noise replicates."""

from dataclasses import dataclass

import numpy as np

from genequorum.core.arrays import Bools, Floats, Ints

SIGNATURE_GENES = 50
_KNOT_RANKS = (50, 200, 800, 3200)


@dataclass(frozen=True, eq=False)
class Rotation:
    """The eigenvalues and eigenvectors of some replicates' Gram matrix, largest first."""

    used: Bools
    values: Floats
    vectors: Floats
    """Replicates × components, with rows of zeros for the replicates left out."""

    @classmethod
    def of(cls, gram: Floats, used: Bools, most: int) -> "Rotation":
        values, vectors = np.linalg.eigh(gram[np.ix_(used, used)])
        padded = np.zeros((len(gram), most))
        padded[used] = vectors[:, ::-1][:, :most]
        return cls(used, np.maximum(values[::-1][:most], 1e-9 * values[-1]), padded)

    def held_out_coordinates(self, gram: Floats) -> Floats:
        return gram[~self.used] @ self.vectors / np.sqrt(self.values)

    def axes(self, replicates: Floats, count: int) -> Floats:
        """The first principal axes, as orthonormal rows over genes."""
        weights = self.vectors[:, :count] / np.sqrt(self.values[:count])
        return weights.T.astype(np.float32) @ replicates


@dataclass(frozen=True, eq=False)
class Signature:
    """The pilot's strongest genes, with signed weights."""

    genes: Ints
    weights: Floats

    @classmethod
    def of(cls, scores: Floats) -> "Signature":
        count = max(min(SIGNATURE_GENES, len(scores) // 10), 2)
        genes = np.argpartition(-np.abs(scores), count)[: count + 1]
        sizes = np.abs(scores[genes])
        return cls(genes, np.sign(scores[genes]) * (sizes - sizes.min() + 1e-3))


@dataclass(frozen=True, eq=False)
class Structure:
    """How genes move together in some of the replicates.

    A module of a few dozen genes is lost among the principal axes of thousands, yet it may carry
    all the signal. So each gene's correlation with the signature is kept too.

    Attributes
    ----------
    axes
        Principal axes × genes.
    closeness
        The size of each gene's correlation with the signature, leaving its own part out.
    module_basis
        Rows over genes: a spline in that correlation, made orthogonal to ``axes``.
    own_variance, df
        Each gene's variance apart from the axes and the signature, and its degrees of freedom.
    """

    axes: Floats
    closeness: Floats
    module_basis: Floats
    own_variance: Floats
    df: int

    @classmethod
    def of(
        cls, replicates: Floats, rotation: Rotation, axes: Floats, signature: Signature
    ) -> "Structure":
        count, genes = axes.shape
        left_out = replicates[~rotation.used]
        squares = np.maximum(len(replicates) - np.einsum("ij,ij->j", left_out, left_out), 1e-3)
        lengths = np.sqrt(squares)

        members = replicates[:, signature.genes] * rotation.used[:, None] / lengths[signature.genes]
        weights = signature.weights
        score = members @ weights
        correlation = score @ replicates / lengths / np.sqrt(score @ score + 1e-12)
        others = score[:, None] - members * weights
        correlation[signature.genes] = (others * members).sum(axis=0) / (
            np.linalg.norm(others, axis=0) + 1e-6
        )
        closeness = np.arctanh(np.minimum(np.abs(correlation), 0.99))
        places = [genes - rank for rank in _KNOT_RANKS if rank < genes / 2] or [genes // 2]
        knots = np.partition(closeness, places)[places]
        basis = np.sign(correlation) * np.maximum(closeness - knots[:, None], 0)
        basis -= (basis @ axes.T) @ axes

        vectors = rotation.vectors[:, :count].astype(np.float32)
        score -= vectors @ (vectors.T @ score)
        squares -= np.square(score @ replicates) / (score @ score + 1e-12)
        squares -= np.einsum("j,jg,jg->g", rotation.values[:count].astype(np.float32), axes, axes)
        df = int(rotation.used.sum()) - count - 1
        return cls(axes, closeness, basis, np.maximum(squares / df, 1e-3), df)
