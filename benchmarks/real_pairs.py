"""The default fits on real pairs of columns from R's packages, beside mgcv's REML.

It prints the table in docs/smoothers.md, and with `--pictures DIR` draws every default fit. It
needs R with mgcv, nlme, MASS, boot, lattice and carData.
"""

import argparse
from pathlib import Path

import numpy as np
import pandas as pd
from default_fits import LABS, opened
from peers.racing import running_r
from threadpoolctl import threadpool_limits

FOLDS, MGCV_BASIS = 5, 20
PAIRS = [
    "MASS::GAGurine: GAG ~ Age",
    "MASS::Boston: medv ~ lstat",
    "MASS::Boston: medv ~ crim",
    "MASS::Boston: nox ~ dis",
    "MASS::Cars93: MPG.city ~ Weight",
    "MASS::Cars93: Price ~ Horsepower",
    "MASS::geyser: waiting ~ duration",
    "MASS::whiteside: Gas ~ Temp",
    "MASS::cpus: perf ~ mmax",
    "MASS::mammals: brain ~ body",
    "MASS::mcycle: accel ~ times",
    "MASS::cats: Hwt ~ Bwt",
    "MASS::birthwt: bwt ~ lwt",
    "MASS::birthwt: low ~ lwt",
    "MASS::Pima.tr: bp ~ age",
    "MASS::wtloss: Weight ~ Days",
    "MASS::Rubber: loss ~ hard",
    "MASS::hills: time ~ dist",
    "MASS::Sitka: size ~ Time",
    "MASS::muscle: Length ~ Conc",
    "MASS::epil: y ~ base",
    "datasets::cars: dist ~ speed",
    "datasets::quakes: mag ~ depth",
    "datasets::quakes: stations ~ mag",
    "datasets::Indometh: conc ~ time",
    "datasets::attenu: accel ~ dist",
    "datasets::Puromycin: rate ~ conc",
    "datasets::rock: perm ~ peri",
    "datasets::faithful: waiting ~ eruptions",
    "datasets::airquality: Ozone ~ Temp",
    "datasets::mtcars: mpg ~ hp",
    "datasets::trees: Volume ~ Girth",
    "datasets::Theoph: conc ~ Time",
    "datasets::DNase: density ~ conc",
    "datasets::Loblolly: height ~ age",
    "datasets::swiss: Fertility ~ Education",
    "datasets::CO2: uptake ~ conc",
    "datasets::ChickWeight: weight ~ Time",
    "datasets::iris: Petal.Length ~ Sepal.Length",
    "carData::Leinhardt: infant ~ income",
    "carData::Davis: repwt ~ weight",
    "carData::Mroz: inc ~ age",
    "carData::SLID: wages ~ age",
    "carData::UN: infantMortality ~ ppgdp",
    "carData::Prestige: prestige ~ income",
    "carData::Salaries: salary ~ yrs.since.phd",
    "carData::Ornstein: interlocks ~ assets",
    "boot::calcium: cal ~ time",
    "lattice::environmental: ozone ~ wind",
    "lattice::ethanol: NOx ~ E",
    "nlme::Soybean: weight ~ Time",
    "nlme::Oxboys: height ~ age",
]


def exported(r, pair):
    """The complete rows of the two columns, each with its fold."""
    table, y, _, x = pair.replace(": ", " ").split()
    r.run(f"d <- na.omit(as.data.frame({table})[c('{x}', '{y}')])")
    frame = pd.DataFrame({x: r.numbers("d[[1]]"), y: r.numbers("d[[2]]")})
    return frame, np.random.default_rng(0).permutation(len(frame)) % FOLDS


def by_mgcv(r, frame, at):
    """Its df, and its predictions."""
    x, y = frame.to_numpy().T
    r.give(x=x, y=y, at=at)
    size = min(MGCV_BASIS, len(np.unique(x)))
    r.run(f"fit <- mgcv::gam(y ~ s(x, k = {size}), method = 'REML')")
    return r.numbers("sum(fit$edf)")[0], r.numbers("predict(fit, list(x = at))")


def held_out_error(frame, folds, predict):
    """The mean squared error, at the rows whose x lies within the range of their training rows."""
    x, y = frame.to_numpy().T
    errors = []
    for fold in range(FOLDS):
        training = folds != fold
        tested = ~training & (x >= x[training].min()) & (x <= x[training].max())
        errors += list((y[tested] - predict(frame[training], x[tested])) ** 2)
    return np.mean(errors)


def judged(lab, frame, folds):
    def predict(training, at):
        curve = opened(lab, training)["curve"]
        return np.interp(at, curve["x"], curve["fit"])

    whole = opened(lab, frame)
    has_gaps = np.isnan(whole["curve"]["fit"]).any()
    return whole, {
        "df": whole["df"],
        "gaps": has_gaps,
        "error": held_out_error(frame, folds, predict),
    }


def draw(folder, lab, fits):
    from matplotlib import pyplot

    for page, first in enumerate(range(0, len(fits), 28), start=1):
        figure, axes = pyplot.subplots(4, 7, figsize=(21, 12), layout="constrained")
        for plot, (title, frame, found) in zip(axes.flat, fits[first:], strict=False):
            curve = found["curve"]
            plot.plot(*frame.to_numpy().T, ".", color="0.6", markersize=3)
            plot.set_ylim(plot.get_ylim())  # a wide band must not flatten the points
            plot.fill_between(curve["x"], curve["lower"], curve["upper"], alpha=0.3)
            plot.plot(curve["x"], curve["fit"])
            model = f"{found['family']}, {found['noise']['kind']}, df {found['df']:.1f}"
            plot.set_title(f"{title}\n{model}", fontsize=11)
        figure.savefig(Path(folder, f"{lab}-{page}.png"), dpi=90)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("labs", nargs="*", default=LABS)
    parser.add_argument("--pictures", metavar="DIR")
    options = parser.parse_args()
    threadpool_limits(1)
    tables = {}
    with running_r() as r:
        for pair in PAIRS:
            frame, folds = exported(r, pair)
            error = held_out_error(frame, folds, lambda part, at: by_mgcv(r, part, at)[1])
            tables[pair.partition("::")[2]] = frame, folds, by_mgcv(r, frame, [0])[0], error

    print("| Lab | Held-out error | Worst pair | Too many df | With gaps |\n|---|--:|--:|--:|--:|")
    for lab in options.labs:
        rows, fits = {}, []
        for title, (frame, folds, df, error) in tables.items():
            whole, found = judged(lab, frame, folds)
            rows[title] = found | {"ratio": found["error"] / error, "mgcv_df": df}
            fits.append((f"{title} ({df:.1f})", frame, whole))
        found = pd.DataFrame(rows).T.astype(float)
        too_rough = (found["df"] > 2 * found["mgcv_df"] + 5).sum()
        cells = f"{np.exp(np.log(found['ratio']).mean()):.3f} | {found['ratio'].max():.2f}"
        print(f"| `{lab}` | {cells} | {too_rough} | {found['gaps'].sum():.0f} |", flush=True)
        if options.pictures:
            found.to_csv(Path(options.pictures, f"{lab}.csv"))
            draw(options.pictures, lab, fits)
    print(f"\n{len(tables)} pairs. The first error is the geometric mean of the ratios to mgcv's.")
