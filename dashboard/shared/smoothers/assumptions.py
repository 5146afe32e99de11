"""What a smoother lab assumes of y: its family, its subjects and its noise."""

from collections.abc import Collection, Mapping

import numpy as np

from .... import engine
from ....engine import Model
from ....engine.errors import listed, quoted
from ...core.caching import cached_on
from ...core.formatting import format_decimal, format_significant
from ..model_settings import (
    family_reading,
    family_setting,
    idle_model_settings,
    noise_model_setting,
    subject_candidates,
    subject_reading,
    subject_setting,
)
from .pairs import SmootherLab


class ModelledLab(SmootherLab):
    """Each of the three is found from the data, unless a setting names it."""

    family = family_setting()
    subject = subject_setting()
    noise_model = noise_model_setting()

    @property
    def asked_family(self) -> str | engine.Distribution:
        """The setting, unless the lab knows better than `auto` would."""
        return "gaussian" if self.family == "auto" and self.truth else self.family

    @property
    def names_a_subject(self) -> bool:
        return self.subject not in ("auto", "none")

    @cached_on("pairs", "asked_family", "subject", "noise_model")
    def plain_model(self) -> Model:
        pairs, used = self.pairs, [self.x, self.y, self.weights]
        return engine.choose_model(
            pairs.sample,
            pairs.y.values,
            self.asked_family,
            self.noise_model,
            subjects=subject_candidates(self.table, self.subject, self.noise_model, [self.x], used),
            test_subjects=not self.names_a_subject,
            name=self.y,
        )

    @property
    def model(self) -> Model:
        """The one that the smoothness and the bands go by."""
        return self.plain_model

    def unused(self) -> Collection[str]:
        return {*super().unused(), *idle_model_settings(self, self.subject)}

    def numbers(self) -> Mapping[str, object]:
        distribution, noise = self.model.distribution, self.model.noise
        numbers = {
            **super().numbers(),
            "family": distribution.name,
            "subject": noise.subjects.name if noise.subjects else None,
            "noise": {"kind": noise.kind} | ({"lag_one": noise.lag_one} if noise.is_serial else {}),
        }
        if isinstance(distribution, engine.NegativeBinomial):
            numbers["theta"] = distribution.theta
        if isinstance(self.result, engine.results.ScoredFit):
            numbers["deviance"] = self.result.deviance
        return numbers

    def on_link_scale(self, label: str) -> str:
        """A label for something that is measured on the scale of the link."""
        link = self.model.distribution.link_name
        return f"{label}, {link} scale" if link else label

    @property
    def cut_off_at(self) -> str:
        """The bounds that the smoother passes and the curve does not, in words; or nothing."""
        curve = self.curve
        passed = curve.y[(curve.linear < curve.y) | (curve.linear > curve.y)]
        bounds = np.unique(passed) if self.model.is_gaussian else ()
        return listed([f"{bound:g}" for bound in bounds]) if len(bounds) else ""

    def model_reading(self) -> str:
        event = self.pairs.y.value_labels.get(self.pairs.response_extent.whole[1], "")
        family = family_reading(self.model.distribution, self.y, event)
        if bounds := self.cut_off_at:
            family = f"The curve is cut off at {bounds}, which {quoted(self.y)} never passes."
        elif isinstance(two := self.model.distribution, engine.Binomial) and not two.is_a_share:
            family += f" The curve is the mean, between {two.low:z.15g} and {two.high:z.15g}."
        sentences = family, self._noise_reading()
        return " ".join(filter(None, sentences))

    def _noise_reading(self) -> str:
        noise, is_gaussian = self.model.noise, self.model.is_gaussian
        if noise.subjects:
            return subject_reading(noise.subjects.name, len(noise.subjects))
        how = "The noise seems" if self.noise_model == "auto" else "The noise is taken to be"
        sds = noise.sd(noise.cells.centres)
        if noise.kind == "constant":
            return f"{how} constant (sd {format_significant(sds[0])})." if is_gaussian else ""
        kinds = []
        if noise.is_serial:
            kinds.append(
                f"serially correlated ({format_decimal(noise.lag_one)} between neighbours)"
            )
        if noise.kind.endswith("varying"):
            sizes = (
                f" (sd {format_significant(sds.min(), 2)} to {format_significant(sds.max(), 2)})"
            )
            kinds.append(f"of varying size{sizes if is_gaussian else ''}")
        return f"{how} {' and '.join(kinds)}."
