"""Time and peak memory of select_panel on a simulated study of any size.

python benchmarks/panel_scale.py SAMPLES GENES [binary|continuous|survival]
"""

import sys
import time
import tracemalloc

import numpy as np

import genequorum as gq

samples, genes = map(int, sys.argv[1:3])
rng = np.random.default_rng(0)
x = rng.standard_normal((samples, genes), np.float32)
eta = x[:, :5].sum(axis=1)
outcomes = {
    "binary": eta + rng.logistic(size=samples) > 0,
    "continuous": eta + rng.logistic(size=samples),
    "survival": gq.Survival(rng.exponential(np.exp(-eta)), rng.random(samples) < 0.6),
}
study = gq.Study(x, outcomes[sys.argv[3] if sys.argv[3:] else "binary"])
del x

tracemalloc.start()
wall, cpu = time.perf_counter(), time.process_time()
panel = gq.select_panel(study, rng=0)
print(
    f"{time.perf_counter() - wall:.1f} s wall, {time.process_time() - cpu:.1f} s CPU, "
    f"{tracemalloc.get_traced_memory()[1] / 1e6:,.0f} MB at peak beyond the study "
    f"(the matrix is {study.values.nbytes / 1e6:,.0f} MB)\n{panel}"
)
