"""Generalised additive models beside mgcv's `bam`, from cold.

Our side includes its automatic choices and its covariance matrix. The peer has its cheapest basis
at its default size, which is far smaller than ours. The error is the distance between the two
fits, as a share of their range, so it only shows that both found the same pattern.
"""

import numpy as np

from smoothlab import engine

from .racing import Result, race, timer

ROWS, SUBJECTS = 20_000, 200


def table():
    random = np.random.default_rng(0)
    a, b, c = random.uniform(size=(3, ROWS))
    subject = random.integers(SUBJECTS, size=ROWS)
    curves, noise = np.sin(2 * np.pi * a) + 2 * (b - 0.5) ** 2 + c / 2, random.normal(size=ROWS)
    return {
        "a": a,
        "b": b,
        "c": c,
        "subject": subject,
        "count": random.negative_binomial(2, 2 / (2 + np.exp(1 + curves))),
        "repeated": curves + random.normal(size=SUBJECTS)[subject] + noise,
        "surface": np.sin(3 * a + 2 * b) * b + c / 2 + noise / 2,
    }


CURVES = "s(a, bs = 'cr') + s(b, bs = 'cr') + s(c, bs = 'cr')"
MODELS = {
    "Negative binomial, 3 terms": ("count", {}, f"{CURVES}, family = nb()"),
    f"{SUBJECTS} subjects as a random effect, 3 terms": (
        "repeated",
        {"random": ["subject"]},
        f"{CURVES} + s(subject, bs = 're')",
    ),
    "A surface and a term": ("surface", {"surfaces": {"a": "b"}}, "te(a, b) + s(c, bs = 'cr')"),
}


def gam(r):
    data = table()
    r.give(**data)
    r.run(f"d <- data.frame({', '.join(data)}); d$subject <- factor(d$subject)")
    r.run("suppressMessages(library(mgcv))")
    for work, (y, terms, formula) in MODELS.items():

        def ours(_, y=y, terms=terms):
            predictors = {name: data[name] for name in ("a", "b", "c", *terms.get("random", ()))}
            fit = engine.Additive(predictors, data[y], **terms).fit()
            return fit.fitted, fit.uncertainty

        calls = {
            "mgcv `bam`": f"found <- bam({y} ~ {formula}, data = d)",
            "mgcv `bam`, discrete": f"found <- bam({y} ~ {formula}, data = d, discrete = TRUE)",
        }
        seconds, *others = race(timer(ours), *map(r.timer, calls.values()))
        fitted = ours(0)[0]
        error = np.std(fitted - r.numbers("fitted(found)")) / np.ptp(fitted)
        for peer, theirs in zip(calls, others, strict=True):
            yield Result(f"{work}, n = {ROWS:,}, cold", peer, (seconds, theirs), 1, error, 0.02)


RACES = {"gam": gam}
