"""Check the overview's ranking by simulation, and against mgcv: `python benchmarks/curvature.py`.

The comparison needs R with the packages mgcv, MASS and carData.
"""

import subprocess
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd

from smoothlab import engine

TABLES_SIMULATED, PAIRS_FROM_A_TABLE = 300, 8
RANDOM = np.random.default_rng(0)
PREDICTORS = {
    "uniform": lambda n: RANDOM.random(n),
    "lognormal": lambda n: RANDOM.lognormal(size=n),
    "one far x": lambda n: np.append(RANDOM.normal(size=n - 1), 8),
}
RESPONSES = {
    "noise": lambda z, e: e,
    "line": lambda z, e: z + e,
    "skewed noise": lambda z, e: z + np.exp(e),
    "growing noise": lambda z, e: z + e * (z - z.min() + 0.1),
    "one outlier": lambda z, e: z + e - 12 * (z == z.max()),
    "parabola": lambda z, e: (z**2 - 1) / (z**2).std() + e,
}
EXPORT = """
for (package in c("datasets", "MASS", "carData"))
  for (name in grep(" ", data(package = package)$results[, "Item"], invert = TRUE, value = TRUE)) {
    held <- new.env(); data(list = name, package = package, envir = held); table <- held[[name]]
    if (is.data.frame(table) && sum(sapply(table, is.numeric)) > 1 && nrow(table) %in% 10:3000)
      write.csv(Filter(is.numeric, table), paste0(package, "_", name, ".csv"), row.names = FALSE)
  }
"""
FIT = """
pairs <- read.csv("pairs.txt")
writeLines(sapply(split(pairs, pairs$pair), function(d) {
  k <- min(10, length(unique(d$x)))
  curve <- try(mgcv::gam(y ~ s(x, k = k), data = d, method = "REML"), silent = TRUE)
  if (inherits(curve, "try-error")) "nan"
  else format(summary(curve)$r.sq - summary(lm(y ~ x, d))$adj.r.squared, digits = 6)
}), "gains.txt")
"""


def is_called_curved(x, response):
    y = response((x - x.mean()) / x.std(), RANDOM.normal(size=len(x)))
    return engine.rank_curves({"x": x, "y": y}, "linear", times=["x"]).is_curved().any()


def simulate():
    rates = {
        (n, name): {
            kind: np.mean([is_called_curved(draw(n), response) for _ in range(TABLES_SIMULATED)])
            for kind, response in RESPONSES.items()
        }
        for n in (12, 30, 200)
        for name, draw in PREDICTORS.items()
    }
    print("The share of simulated pairs that are called curved:")
    print(pd.DataFrame(rates).T.round(3).to_string())


def compare_with_mgcv(folder):
    subprocess.run(["Rscript", "-e", EXPORT], cwd=folder, check=True)
    own, points = [], []
    for path in sorted(folder.glob("*.csv")):
        ranking = engine.rank_curves(pd.read_csv(path))
        for y, x in RANDOM.permutation(np.argwhere(ranking.p_values >= 0))[:PAIRS_FROM_A_TABLE]:
            both = pd.DataFrame(ranking.sample[:, [x, y]], columns=["x", "y"]).dropna()
            points.append(both.assign(pair=len(own)))
            gain = ranking.curve_r2[y, x] - ranking.line_r2[y, x]
            own.append((path.stem, gain, ranking.is_curved()[y, x]))
    pd.concat(points).to_csv(folder / "pairs.txt", index=False)
    subprocess.run(["Rscript", "-e", FIT], cwd=folder, check=True, stderr=subprocess.DEVNULL)
    found = pd.DataFrame(own, columns=["table", "gain", "curved"])
    found = found.assign(mgcv=np.loadtxt(folder / "gains.txt")).dropna()
    apart, curved = (found.gain - found.mgcv).abs(), found[found.curved]
    print(f"{len(found)} pairs from {found.table.nunique()} tables, beside mgcv:")
    print(f"  correlation of the gains {found.gain.corr(found.mgcv):.3f}")
    print(f"  median difference {apart.median():.4f}, within 0.02 in {(apart < 0.02).mean():.1%}")
    print(f"  of {len(curved)} curved pairs, mgcv gains 0.01 in {(curved.mgcv >= 0.01).sum()}")
    large = found[found.mgcv >= 0.1]
    print(f"  of {len(large)} pairs where mgcv gains 0.1, {large.curved.sum()} are called curved")


def time_large_tables():
    for rows, columns in ((1_000, 200), (50_000, 200), (1_000_000, 10)):
        values = RANDOM.normal(size=(columns, rows))
        values[RANDOM.random(values.shape) < 0.05] = np.nan
        start = time.process_time()
        curved = engine.rank_curves(values.T).is_curved().sum()
        seconds = time.process_time() - start
        print(f"{rows:,} rows by {columns} columns of noise: {seconds:.1f} s, {curved} curved")


if __name__ == "__main__":
    simulate()
    time_large_tables()
    with TemporaryDirectory() as name:
        compare_with_mgcv(Path(name))
