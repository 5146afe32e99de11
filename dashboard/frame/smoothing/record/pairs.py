"""The start of every script: the two columns, their weights and their noise."""

from ...record import Code, call, literal
from ..lab import TunedLab
from .parts import Part, Steps


def _code(lab: TunedLab) -> Steps:
    names = {"x": lab.x, "y": lab.y} | ({"weights": lab.weights} if lab.has_weights else {})
    sample = f"engine.Sample({'x, weights' if lab.has_weights else 'x'})"
    noise = call("engine.estimate_noise", Code("sample"), Code("y"), lab.noise_model)
    return Steps(
        [
            f"{', '.join(names)} = table.matrix({literal([*names.values()])}).T",
            f"sample, _ = {sample}.paired_with(y)  # the rows without blanks",
            f"noise = {noise}" + "  # noise.kind is its choice" * (lab.noise_model == "auto"),
        ]
    )


PART = Part(code=_code)
