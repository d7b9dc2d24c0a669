"""The size of the default panel where the truth is known.

python benchmarks/panel_simulations.py sizes    planted genes, 20 runs each
python benchmarks/panel_simulations.py noise    how often select_panel gives no panel, 100 runs each
"""

import argparse
import logging

import numpy as np

import genequorum as gq

# informative genes, the shift of each between groups in standard deviations, samples
PLANTED = [(1, 2.0, 100), (5, 1.0, 200), (20, 0.5, 1000), (20, 0.6, 400)]
NULL_OUTCOMES = {
    "binary": lambda n, rng: np.arange(n) % 2,
    "continuous": lambda n, rng: rng.normal(size=n),
    "survival": lambda n, rng: gq.Survival(rng.exponential(size=n), rng.random(n) < 0.6),
}


def sizes(rng):
    for informative, shift, samples in PLANTED:
        found = []
        for seed in range(20):
            x, y = rng.normal(size=(samples, 2000)), np.arange(samples) % 2
            x[:, :informative] += shift * y[:, None]
            found.append(len(gq.PanelClassifier(random_state=seed).fit(x, y).genes_))
        print(
            f"{informative} genes shifted by {shift}, n = {samples}: median {np.median(found):g}, "
            f"from {min(found)} to {max(found)}"
        )


def noise(rng):
    for kind, outcome in NULL_OUTCOMES.items():
        empty = [
            not gq.select_panel(
                gq.Study(rng.normal(size=(40, 5000)), outcome(40, rng)), rng=rng
            ).genes
            for _ in range(100)
        ]
        print(f"{kind}, 40 x 5,000: no panel in {np.mean(empty):.0%}", flush=True)


if __name__ == "__main__":
    studies = {"sizes": sizes, "noise": noise}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("study", choices=studies)
    logging.getLogger("genequorum").setLevel(logging.ERROR)
    studies[parser.parse_args().study](np.random.default_rng(0))
