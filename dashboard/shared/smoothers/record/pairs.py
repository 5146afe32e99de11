"""The start of every script: the columns, and the model of y."""

from .....engine import Gaussian
from ....core.record import Code, call, literal
from ..lab import TunedLab
from .parts import Part, Steps


def _code(lab: TunedLab) -> Steps:
    names = {"x": lab.x, "y": lab.y} | ({"weights": lab.weights} if lab.has_weights else {})
    is_text = lab.y in lab.table.texts
    numeric = {key: name for key, name in names.items() if not (is_text and key == "y")}
    lines = [f"{key} = table.column({literal(name)}).values" for key, name in numeric.items()]
    if is_text:
        lines.append(f"y = table.response({literal(lab.y)}).values")

    subjects = None
    if found := lab.plain_model.noise.subjects:
        subjects = {found.name: call("datasets.subject_codes", Code("table"), found.name)}
    family = lab.asked_family
    if isinstance(family, Gaussian):
        family = call("engine.Gaussian", family.lower, family.upper)
    model = call(
        "engine.choose_model",
        Code("engine.Sample(x, weights)" if lab.has_weights else "x"),
        Code("y"),
        family=family,
        noise=lab.noise_model,
        subjects=subjects,
        name=lab.y,
    )
    return Steps([*lines, f"model = {model}", "sample = model.sample  # the rows without blanks"])


PART = Part(code=_code)
