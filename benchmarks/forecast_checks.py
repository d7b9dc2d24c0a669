"""Check the sample-size forecast where ../shared/bench/forecast.py does not look.

python benchmarks/forecast_checks.py sparse     pilots of 600 from Jacobovic's model
python benchmarks/forecast_checks.py null       pure noise, and real cohorts with shuffled outcomes
python benchmarks/forecast_checks.py beyond     other outcomes, list lengths and pilot sizes
python benchmarks/forecast_checks.py genes      each gene's chance of being in the true list
python benchmarks/forecast_checks.py compare    compare_studies on disjoint parts of one cohort
python benchmarks/forecast_checks.py plot       docs/forecast.png, on the scorer's tasks
"""

import argparse
import json
import logging
import sys
from pathlib import Path

import numpy as np
import pandas as pd

import genequorum as gq

ROOT = Path(__file__).resolve().parents[1]
BENCH = ROOT.parent / "shared" / "bench"
sys.path.insert(0, str(BENCH))

import cohorts  # noqa: E402
import forecast as scorer  # noqa: E402
from worlds import World  # noqa: E402

# Outcomes that the scorer has no task for, in cohorts large enough for a pilot of 300.
OTHER_OUTCOMES = [
    ("tcga_luad", "survival"),
    ("tcga_luad", "pack_years"),
    ("tcga_brca_1500", "late_stage"),
    ("tcga_brca_1500", "survival"),
    ("tcga_blca_1500", "survival"),
    ("tcga_blca_1500", "sex"),
    ("tcga_hnsc_1500", "sex"),
    ("tcga_hnsc_1500", "late_stage"),
    ("tcga_kirc_1500", "sex"),
    ("tcga_kirc_mirna_counts", "sex"),
    ("lenz_dlbcl", "arm_inferred"),
    ("lenz_dlbcl", "event"),
]
STRONG_OUTCOMES = [
    ("tcga_luad", "KEAP1_mut"),
    ("tcga_luad", "TP53_mut"),
    ("tcga_brca_1500", "er"),
    ("tcga_brca_1500", "her2"),
]


def as_study(x, y):
    return gq.Study(x, gq.Survival(*y.T) if y.ndim == 2 else y, scale="as-is")


def balanced_order(y, rng):
    """A shuffle in which every run of rows has about the cohort's share of cases or events."""
    strata = y[:, 1] if y.ndim == 2 else y if len(set(y)) == 2 else np.zeros(len(y))
    places = np.empty(len(y))
    for stratum in set(strata):
        rows = rng.permutation(np.flatnonzero(strata == stratum))
        places[rows] = (np.arange(len(rows)) + rng.random()) / len(rows)
    return np.argsort(places)


def sparse():
    rows = []
    for seed in range(20):
        x = np.random.default_rng([910, seed]).standard_normal((600, 20_000), np.float32)
        plan = gq.plan_samples(as_study(x, x[:, :100].sum(axis=1)), top=100, rng=seed)
        answer = plan.required(0.5, against="truth")
        rows.append([size or np.inf for size in (answer.low, answer.estimate, answer.high)])
    low, estimate, high = np.transpose(rows)
    holds = (low <= 910) & (high >= 910) & np.isfinite(high)
    print(f"finite and holding 910: {holds.sum()} of 20; median estimate {np.median(estimate):.0f}")


def null():
    rng = np.random.default_rng(0)
    sources = {
        "pure noise, 40 x 5,000": lambda: (rng.standard_normal((40, 5000)), np.arange(40) % 2)
    }

    def shuffled(cohort, outcome):
        table, y = cohorts.load(cohort, outcome)
        x = table.to_numpy()
        return lambda: (x[rng.permutation(len(y))[:100]], y[balanced_order(y, rng)[:100]])

    for task in [
        ("tcga_luad", "KEAP1_mut"),
        ("nki295", "survival"),
        ("tcga_brca_1500", "age"),
        ("lenz_dlbcl", "event"),
    ]:
        sources[f"{':'.join(task)}, shuffled, n = 100"] = shuffled(*task)
    for name, draw in sources.items():
        answers = [gq.plan_samples(as_study(*draw()), rng=rng).required() for _ in range(60)]
        silent = [one.status == "no signal detected" and one.estimate is None for one in answers]
        print(f"{name}: no signal detected in {np.mean(silent):.0%} of 60")


def beyond():
    rng, rows, tops = np.random.default_rng(0), [], (10, 50, 200)
    for task in OTHER_OUTCOMES + STRONG_OUTCOMES:
        table, y = cohorts.load(*task)
        x, sizes = table.to_numpy(), [60, 120, len(y) // 2]
        seen = np.zeros((len(tops), len(sizes)))
        for _ in range(60):
            order = balanced_order(y, rng)
            for place, n in enumerate(sizes):
                pair = [
                    cohorts.association(x[part], y[part]) for part in (order[:n], order[n : 2 * n])
                ]
                seen[:, place] += [cohorts.overlap(*pair, top) / 60 for top in tops]
        for n in (20, 80, 300) * 4:
            part = balanced_order(y, rng)[:n]
            try:
                study = as_study(x[part], y[part])
            except gq.InputError:  # too few cases or events among 20
                continue
            plans = [
                gq.plan_samples(study, method=one, rng=rng) for one in ("posterior", "gaussian")
            ]
            for top, truth in zip(tops, seen, strict=True):
                ours, gaussian = (plan.curve(sizes, top=top) for plan in plans)
                miss = np.maximum(ours["low"] - truth, truth - ours["high"])
                errors = [np.abs(curve["overlap"] - truth).mean() for curve in (ours, gaussian)]
                rows.append(
                    [
                        n,
                        top,
                        *errors,
                        (miss <= scorer.SLACK).mean(),
                        (ours["high"] - ours["low"]).mean(),
                    ]
                )
    table = pd.DataFrame(rows, columns=["pilot", "top", "error", "gaussian", "covered", "width"])
    means = table.groupby(["pilot", "top"]).mean()
    print(means.assign(ratio=means["error"] / means["gaussian"]).round(3))


def scorer_tasks():
    return json.loads((BENCH / "forecast_tasks.json").read_text())


def genes():
    tables = []
    for task in scorer_tasks():
        if "truth" in task["observed"]:
            strongest = np.argsort(-np.abs(World(**task["world"]).true_association()))[:50]
            for x, y in scorer.pilots(task, BENCH):
                table = gq.plan_samples(as_study(x, y), rng=0).gene_table()
                tables.append(table.assign(listed=table.index.astype(int).isin(strongest)))
    table = pd.concat(tables)[["chance_in_top", "listed"]]
    print(
        table.groupby(pd.cut(table["chance_in_top"], [0.05, 0.2, 0.5, 0.8, 1]), observed=True)
        .mean()
        .round(2)
    )


def compare():
    rng, rows = np.random.default_rng(0), []
    for task in OTHER_OUTCOMES + STRONG_OUTCOMES:
        table, y = cohorts.load(*task)
        for _ in range(6):
            order = balanced_order(y, rng)
            result = gq.compare_studies(
                *(as_study(table.iloc[part], y[part]) for part in (order[:80], order[80:280])),
                rng=rng,
            )
            rows.append(
                [result.overlap < result.expected_low, result.overlap > result.expected_high]
            )
    below, above = np.mean(rows, axis=0)
    print(
        f"of {len(rows)} pairs from one population, {below:.0%} fall below the interval and "
        f"{above:.0%} above"
    )


def plot():
    from matplotlib import pyplot

    from genequorum.plots import style

    rows = []
    for task in scorer_tasks():
        for seed, (x, y) in zip(range(4), scorer.pilots(task, BENCH), strict=False):
            for method in ("posterior", "gaussian"):
                plan = gq.plan_samples(as_study(x, y), method=method, rng=seed)
                pairs = zip(
                    task["observed"]["replicate"], plan.curve(task["sizes"])["overlap"], strict=True
                )
                rows += [(plan.label, "world" in task, *pair) for pair in pairs]
    table = pd.DataFrame(rows, columns=["method", "simulated", "observed", "forecast"])
    figure, axes = pyplot.subplots(1, 2, figsize=(8.4, 4.2), layout="constrained")
    for ax, (method, part) in zip(axes, table.groupby("method"), strict=True):
        style.axes(ax, "Observed overlap", "Forecast overlap").set(
            title=method, aspect=1, xlim=(0, 1), ylim=(0, 1)
        )
        ax.axline((0, 0), slope=1, color=style.GREY, linestyle=":")
        for simulated, points in part.groupby("simulated"):
            look = {
                "color": style.SERIES[int(simulated)],
                "label": "simulated worlds" if simulated else "real cohorts",
            }
            ax.plot(
                points["observed"],
                points["forecast"],
                "^" if simulated else "o",
                ms=4,
                mew=0,
                alpha=0.7,
                **look,
            )
    axes[0].legend(frameon=False)
    figure.savefig(ROOT / "docs" / "forecast.png", dpi=100)


if __name__ == "__main__":
    checks = {one.__name__: one for one in (sparse, null, beyond, genes, compare, plot)}
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("check", choices=checks)
    logging.disable(logging.WARNING)
    checks[parser.parse_args().check]()
