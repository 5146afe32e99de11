"""How often the default bands hold the mean curve. It prints the table in docs/bands.md."""

import numpy as np
from threadpoolctl import threadpool_limits

from smoothlab import engine
from smoothlab.engine.truths import SINE

SAMPLES, ROWS = 400, 300
NOISES = {"constant": "Constant", "varying": "Varying", "serial": "AR(1), 0.7"}


def trial(kind, seed):
    x = SINE.design(ROWS, seed)
    sample, y = engine.Sample(x), SINE(x) + SINE.noise(0.3, kind).draw(x, seed)
    noise, at = engine.estimate_noise(sample, y), np.linspace(x.min(), x.max(), 100)
    spline = engine.SmoothingSpline()
    fit = engine.tune(spline, sample, y, "auto", noise=noise).best.fit(sample, y)
    bands, mean = engine.bands(fit, at, noise), fit.smoother.risk(SINE, 0, at).mean
    pointwise, whole, plain = (
        (low < mean) & (mean < high)
        for low, high in (bands.pointwise, bands.simultaneous, fit.band(at))
    )
    by_gcv = engine.tune(spline, sample, y, "gcv").best_df
    return noise.kind == kind, pointwise.mean(), whole.all(), plain.mean(), fit.df, by_gcv


if __name__ == "__main__":
    threadpool_limits(1)
    print("| Noise | Named rightly | Pointwise | Simultaneous | `fit.band` | Median df | By GCV |")
    print("|---|--:|--:|--:|--:|--:|--:|")
    for kind, title in NOISES.items():
        found = np.array([trial(kind, seed) for seed in range(SAMPLES)])
        cells = [f"{share:.1%}" for share in found[:, :4].mean(axis=0)]
        cells += [f"{df:.0f}" for df in np.median(found[:, 4:], axis=0)]
        print("|", " | ".join([title, *cells]), "|", flush=True)
