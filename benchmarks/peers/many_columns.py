"""Methods of many columns: additive models, factors and principal components."""

import numpy as np
from scipy.linalg import orthogonal_procrustes
from sklearn.decomposition import PCA
from statsmodels.multivariate.factor import Factor

from smoothlab import engine
from smoothlab.datasets import load

from .racing import Result, race, timer

FACTORS = 5


def additive(r):
    """The peer has its cheapest basis at its default of 10 knots a term, and we have our 60."""
    table = load("california_housing")
    names = ["MedInc", "HouseAge", "AveRooms"]
    x, y = table.matrix(names), table.column("MedHouseVal").values

    def ours(_):
        inputs = engine.Inputs(dict(zip(names, x.T, strict=True)), y)
        fit = engine.Additive(inputs).fit()
        return fit, fit.fitted, fit.df, fit.sigma

    r.give(x=x, y=y)
    r.run("d <- data.frame(x, y); suppressMessages(library(mgcv))")
    terms = " + ".join(f"s(X{j}, bs = 'cr')" for j in (1, 2, 3))
    seconds = race(timer(ours), r.timer(f"bam(y ~ {terms}, data = d, discrete = TRUE)"))

    # The same model in mgcv, with no discretising: our knots, and our λ in its scaling.
    fit = ours(0)[0]
    bases = list(fit.bases.values())
    r.give(lam=list(fit.lams.values()), **{f"k{j}": b.knots for j, b in enumerate(bases, 1)})
    terms = " + ".join(f"s(X{j}, bs = 'cr', k = length(k{j}))" for j in (1, 2, 3))
    r.run(
        f"same <- bam(y ~ {terms}, data = d, knots = list(X1 = k1, X2 = k2, X3 = k3), sp = lam, "
        "control = gam.control(scalePenalty = FALSE))"
    )
    error = np.abs(fit.fitted - r.numbers("fitted(same)")).max() / np.ptp(fit.fitted)
    work = f"Additive model, 3 terms, automatic smoothness, n = {len(y):,}, cold"
    yield Result(work, "mgcv `bam`, discrete", seconds, 1, error, 1e-6)


def factors(r):
    """Each side drops the rows with a blank, and fits with and without varimax."""
    table = load("bfi")
    x = table.matrix(table.first_variables())
    work = f"ML factors, {len(x):,} × {x.shape[1]}, k = {FACTORS}"

    def unrotated(_):
        return engine.factor_analysis(engine.moments(x), FACTORS, "ml").loadings

    def rotated(number):
        return engine.varimax(unrotated(number))

    def by_statsmodels(_):
        return Factor(x[~np.isnan(x).any(axis=1)], FACTORS, method="ml").fit()

    def factanal(options):
        return f"factanal(x[complete.cases(x), ], {FACTORS}, {options})"

    def error_of(loadings, exact):
        exact = r.numbers(exact).reshape(FACTORS, -1).T
        matching = orthogonal_procrustes(exact, loadings.matrix)[0].round()  # order and signs
        return np.abs(exact @ matching - loadings.matrix).max()

    r.give(x=x)
    plain = "rotation = 'none'"
    r.run(f"tight <- {factanal(f'{plain}, control = list(opt = list(factr = 1))')}$loadings")
    ours, in_r, in_python = race(timer(unrotated), r.timer(factanal(plain)), timer(by_statsmodels))
    error = error_of(unrotated(0), "tight")
    yield Result(f"{work}, cold", "R `factanal`", (ours, in_r), 1, error, 1e-5)
    yield Result(f"{work}, cold", "statsmodels `Factor`", (ours, in_python), 1, error, 1e-5)
    seconds = race(timer(rotated), r.timer(factanal("rotation = 'varimax'")))
    error = error_of(rotated(0), "varimax(tight, eps = 1e-14)$loadings")
    yield Result(f"{work}, with varimax, cold", "R `factanal`", seconds, 1, error, 1e-5)


def components(_):
    """Cold gives every score. A step keeps another number of components, and gives no scores."""
    random = np.random.default_rng(0)
    x = random.normal(size=(1_000_000, 20))
    x += random.normal(size=(len(x), 3)) @ random.normal(size=(3, 20)) + 10
    work, peer = "PCA, 1,000,000 × 20", "scikit-learn `PCA`"
    whole, exact = engine.pca(x, standardize=False), PCA(svd_solver="full")
    scores = exact.fit_transform(x)

    seconds = race(
        timer(lambda _: engine.pca(x, standardize=False).scores),
        timer(lambda _: PCA().fit_transform(x)),
    )
    error = max(
        np.abs(whole.variances / exact.explained_variance_ - 1).max(),
        np.abs(whole.scores - scores).max() / np.ptp(scores),
    )
    yield Result(f"{work}, cold", peer, seconds, 1, error, 1e-9)

    def step(number):
        count = 2 + number % 10
        return whole.keep(count), whole.loadings(count)

    seconds = race(timer(step), timer(lambda number: PCA(2 + number % 10).fit(x)))
    error = abs(whole.keep(3).share - exact.explained_variance_ratio_[:3].sum())
    yield Result(f"{work}, step", peer, seconds, 100, error, 1e-9)


RACES = {"additive": additive, "factors": factors, "pca": components}
