"""A pilot's scores split into parts whose noise is nearly independent.

The parts are the coordinates on the shared axes, one coordinate on the signature's module, and
a remainder for each gene. The noise of each part is measured by cross-validation: the same split
is applied to replicates that had no say in it.
"""

from dataclasses import dataclass

import numpy as np
from scipy import optimize

from genequorum.core.arrays import Floats, Ints
from genequorum.samples.axes import Rotation, Signature, Structure
from genequorum.samples.deviates import from_deviate, to_deviate
from genequorum.samples.pilot import Pilot

LARGEST_REMAINDER = 13.0
_FOLDS = 10
_MOST_AXES = 60
_AXIS_CUT = 1.5  # an axis counts when its variance is this many times the remainder's
_OUTLIER = 2.5  # genes further than this many robust sds from a fit count for less in it
_MODULE_RANKS = ((0, 30), (30, 100), (100, 300))


@dataclass(frozen=True, eq=False)
class Decomposition:
    """``scores = coordinates @ axes + module_coordinate * module + to_scores(remainder)``.

    Attributes
    ----------
    variances, module_variance, bulk_variance
        The noise along each axis, along the module, and along any other direction.
    remainder
        Standard normal for a gene with no effect of its own, up to a factor that all genes share.
    log_variance_sd
        How much the log of that factor's square varies from pilot to pilot.
    independence
        The share of genes that count as independent evidence on the remainder's tails.
    module_excess
        How many times the usual variance each gene's remainder has, for lying near the module.
    """

    axes: Floats
    coordinates: Floats
    variances: Floats
    module: Floats
    module_coordinate: float
    module_variance: float
    bulk_variance: float
    remainder: Floats
    stretch: Floats
    scale: Floats
    df: float
    log_variance_sd: float
    independence: float
    module_excess: Floats

    def to_scores(self, remainder: Floats) -> Floats:
        return from_deviate(remainder * self.stretch, self.df) * self.scale


def decompose(pilot: Pilot) -> Decomposition:
    replicates, scores = pilot.replicates, pilot.scores
    count, genes = replicates.shape
    gram = (replicates @ replicates.T).astype(float)
    most = min(count // 4, genes // 20, _MOST_AXES)
    fold = np.arange(count) % _FOLDS
    folds = [Rotation.of(gram, fold != one, most) for one in np.unique(fold)]
    variances, bulk = _axis_variances(gram, folds, genes)

    whole = Rotation.of(gram, np.ones(count, bool), most)
    axes = whole.axes(replicates, len(variances))
    coordinates = _robust_fit(axes, scores, np.ones(genes, np.float32))
    left = scores - coordinates @ axes
    # Half weight on the shared axes lets a large module and a small one compete for the signature.
    signature = Signature.of((scores + left) / 2)
    structure = Structure.of(replicates, whole, axes, signature)
    shape = _robust_fit(structure.module_basis, left, structure.own_variance)
    module_part = shape @ structure.module_basis
    left -= module_part

    rough_variance = bulk / float(structure.own_variance.mean())
    module_noise, second, fourth, *near_noise = np.hstack(
        [_held_out(replicates, one, len(axes), signature, shape, rough_variance) for one in folds]
    )
    spread = np.log(second).var()
    # A sketch of a large pilot knows each gene's total variance better than its own part.
    full_df = pilot.df - count + structure.df
    unsure = 1 - float(structure.own_variance.mean()) ** 2
    df = 1 / (1 / full_df + unsure * (1 / structure.df - 1 / full_df))
    remainder = to_deviate(left / np.sqrt(structure.own_variance * rough_variance), df)
    stretch = np.full_like(remainder, np.sqrt(second.mean()))
    excess = np.ones_like(remainder)
    rings = _rings(structure.closeness)
    for ring, seen, noise in zip(
        rings, _spreads((remainder / stretch)[None] ** 2, rings), near_noise, strict=True
    ):
        # A gene's place in the module is measured with error, which shows as extra spread. So does
        # noise, since a gene that is close by chance seems to have little variance of its own.
        excess[ring] = max(1, (seen[0] - noise.std()) / noise.mean())
        stretch[ring] *= np.sqrt(max(noise.mean(), 1) * excess[ring])
    remainder = np.clip(remainder / stretch, -LARGEST_REMAINDER, LARGEST_REMAINDER)
    # Undoing the steps above gives each gene's scale, which also restores a clipped remainder.
    undone = from_deviate(remainder * stretch, df)
    length = float(np.linalg.norm(module_part))
    return Decomposition(
        axes=axes,
        coordinates=coordinates,
        variances=variances,
        module=module_part / np.float32(length or 1),
        # Each term of the spline beyond the first fits one dimension's worth of noise.
        module_coordinate=float(np.sqrt(max(length**2 - (len(shape) - 1) * bulk, 0))),
        module_variance=max(float(module_noise.mean()), bulk),
        bulk_variance=bulk,
        remainder=remainder,
        stretch=stretch,
        scale=np.divide(left, undone, out=np.ones_like(left), where=undone != 0),
        df=df,
        log_variance_sd=float(np.sqrt(max(spread - 2 / genes, 0) + (spread + 2 / genes) / count)),
        independence=float(1 / max(genes * np.mean((fourth / second**2 - 3) ** 2) / 24, 1)),
        module_excess=excess,
    )


def _axis_variances(gram: Floats, folds: list[Rotation], genes: int) -> tuple[Floats, float]:
    """The out-of-sample variance of each axis that stands above the bulk, and that of the bulk."""
    variances = np.square(np.vstack([one.held_out_coordinates(gram) for one in folds])).mean(axis=0)
    if variances.size:
        variances = optimize.isotonic_regression(variances, increasing=False).x

    def bulk(kept: Floats) -> float:
        return max(float(genes - kept.sum()) / (genes - len(kept)), 1e-3)

    kept = variances[variances > _AXIS_CUT * bulk(variances)]
    return kept, bulk(kept)


def _robust_fit(basis: Floats, values: Floats, variance: Floats) -> Floats:
    """Weighted least squares in which a few huge effects cannot drag the other genes along."""
    weights = 1 / variance
    for _ in range(4):
        weighted = basis * weights
        fitted = np.linalg.lstsq(weighted @ basis.T, weighted @ values)[0]
        misses = np.abs(values - fitted @ basis) / np.sqrt(variance)
        limit = _OUTLIER * np.median(misses) / np.float32(0.6745) + np.float32(1e-9)
        weights = np.square(limit / np.maximum(misses, limit)) / variance
    return fitted


def _held_out(
    replicates: Floats,
    rotation: Rotation,
    count: int,
    signature: Signature,
    shape: Floats,
    variance: float,
) -> Floats:
    """Figures × left-out replicates.

    The squared module coordinate, two moments of the remainder, and its spread in each ring.
    """
    structure = Structure.of(replicates, rotation, rotation.axes(replicates, count), signature)
    module = shape @ structure.module_basis
    module /= np.linalg.norm(module) or 1
    noise = replicates[~rotation.used]
    along = noise @ module
    noise -= (noise @ structure.axes.T) @ structure.axes + np.outer(along, module)
    squares = np.square(
        to_deviate(noise / np.sqrt(structure.own_variance * variance), structure.df)
    )
    second = np.maximum(squares.mean(axis=1), 1e-9)
    near = _spreads(squares, _rings(structure.closeness))
    return np.array([along**2, second, np.square(squares).mean(axis=1), *near], float)


def _rings(closeness: Floats) -> list[Ints]:
    """The genes closest to the signature, the next closest, and so on."""
    order = np.argsort(-closeness)
    return [order[first:last] for first, last in _MODULE_RANKS if last < len(order) / 2]


def _spreads(squares: Floats, rings: list[Ints]) -> list[Floats]:
    """Each row's mean square within each ring, over that of all its genes."""
    capped = np.minimum(squares, 16) + 1e-9
    return [capped[:, ring].mean(axis=1) / capped.mean(axis=1) for ring in rings]
