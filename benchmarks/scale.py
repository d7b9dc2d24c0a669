"""Time and peak memory of a whole report, from the command line, as the data grow. Needs Linux.

    python benchmarks/scale.py [GENESxSAMPLES ...]

The bound is three times the float32 matrix plus 500 MB.
"""

import os
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

SIZES = ("20000x500", "200000x500", "20000x5000", "850000x500")


def write_cohort(folder, genes, samples):
    import numpy as np
    import pandas as pd

    rng = np.random.default_rng(0)
    y = np.arange(samples) % 2
    causes = np.c_[rng.standard_normal((samples, 10)), y].astype("f4")
    loadings = np.c_[rng.normal(0, 0.2, (genes, 10)), rng.standard_t(4, genes) * 0.08].astype("f4")
    x = loadings @ causes.T + rng.standard_normal((genes, samples), "f4") + 8
    table = pd.DataFrame(x, [f"g{i}" for i in range(genes)]).add_prefix("s")
    table.rename_axis("gene").reset_index().to_parquet(folder / "x.parquet", index=False)
    pd.DataFrame({"y": y}, table.columns).to_csv(folder / "samples.csv", index_label="sample")


def measure(genes, samples):
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        # In a process of its own: a child's peak memory starts from its parent's.
        with ProcessPoolExecutor(1) as pool:
            pool.submit(write_cohort, folder, genes, samples).result()
        arguments = ["report", "x.parquet", "samples.csv", "--outcome", "y", "--quiet"]
        start = time.perf_counter()
        command = [sys.executable, "-m", "genequorum", *arguments]
        process = subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL)
        _, status, usage = os.wait4(process.pid, 0)
        if status:
            raise SystemExit(f"The report on {genes} x {samples} failed.")
        return time.perf_counter() - start, usage.ru_maxrss * 1024 / 1e6


if __name__ == "__main__":
    print("| Genes × samples | Time (s) | Peak (MB) | Bound (MB) |\n|---|---|---|---|")
    for size in sys.argv[1:] or SIZES:
        genes, samples = map(int, size.split("x"))
        seconds, peak = measure(genes, samples)
        bound = 3 * 4 * genes * samples / 1e6 + 500
        print(
            f"| {genes:,} × {samples:,} | {seconds:.0f} | {peak:,.0f} | {bound:,.0f} |", flush=True
        )
