"""The rotation of the factors: automatic, or manual from an automatic starting point."""

from .... import engine
from ....engine import FactorModel, Loadings, Refusal
from ...core.graph import Variant, switch
from ...core.settings import Amount, Choice, Fields, Flag, plane_settings
from ...core.view import SliderRange
from ...shared.multivariate.rotations import ROTATIONS
from .stages import MOST_FACTORS

Plane = tuple[int, int]


def can_rotate(factors: int | None) -> bool:
    return factors != 1


def is_oblique(rotation: str, can_rotate: bool) -> bool:
    return can_rotate and rotation in ("promax", "oblimin")


def is_manual(rotation: str, can_rotate: bool) -> bool:
    return can_rotate and rotation == "manual"


def last_plotted(factors: int | None, max_factors: int) -> int:
    return max(min(factors or max_factors, max_factors), 2)


_ACROSS, _UP = plane_settings(
    "Factor", MOST_FACTORS, ["data", "columns", "factors"], (last_plotted, last_plotted)
)
SETTINGS = {
    "rotation": Choice(
        "Rotation",
        "A rotation makes each loading large or near zero, so that the factors are easier to "
        "interpret. Oblique rotations let the factors correlate.",
        ROTATIONS | {"manual": "Manual"},
        default="oblimin",
        follows=["data"],
        when=can_rotate,
    ),
    "angle": Amount(
        "Angle, °",
        "Rotates the axes of the two plotted factors anticlockwise by this angle.",
        -180,
        180,
        default=0.0,
        follows=["data"],
        implies={"rotation": "manual"},
        when=can_rotate,
        dormant=lambda is_manual: not is_manual,
        slider=lambda manual_angle, varimax_angle, manual_start: SliderRange(
            -90, 90, manual_angle, {"varimax": varimax_angle}, also=manual_start
        ),
    ),
    "signs": Choice(
        "Signs",
        "Sets each factor’s sign before a manual rotation, so that either the sum of its loadings "
        "or its largest loading is positive.",
        {"sum": "Sum", "largest": "Largest"},
        section="plot",
        follows=["data"],
    ),
    "start": Choice(
        "Starting rotation",
        "The rotation from which the manual angle is measured.",
        {"none": "Unrotated", "varimax": "Varimax", "quartimax": "Quartimax"},
        section="more",
        when=is_manual,
    ),
    "kaiser": Flag(
        "Kaiser normalisation",
        "Gives every variable the same weight in the rotation, whatever its communality. It is on "
        "by default, except for oblimin.",
        default=None,
        section="more",
        follows=["rotation"],
        first=lambda rotation: rotation != "oblimin",
        when=can_rotate,
    ),
    "across": _ACROSS,
    "up": _UP,
}


@switch
def plane(can_rotate: bool) -> Variant:
    return _two_factors if can_rotate else _no_plane


def _two_factors(factors: int, across: int, up: int) -> Plane:
    """The two plotted factors, counted from 0."""
    if across == up or max(across, up) > factors:
        raise Refusal(f"Choose two different factors to plot, from 1 to {factors}.")
    return across - 1, up - 1


def _no_plane() -> None:
    return None


@switch
def rotated(can_rotate: bool, is_manual: bool) -> Variant:
    """The loadings before any manual rotation."""
    if not can_rotate:
        return _unrotated
    return _before_manual_rotation if is_manual else _automatic


def _unrotated(model: FactorModel) -> Loadings:
    return model.loadings


def _automatic(model: FactorModel, rotation: str, kaiser: bool) -> Loadings:
    return engine.rotated(model.loadings, rotation, kaiser=kaiser)


def _before_manual_rotation(model: FactorModel, start: str, kaiser: bool, signs: str) -> Loadings:
    rotated = engine.rotated(model.loadings, start, kaiser=kaiser)
    return rotated.with_largest_positive() if signs == "largest" else rotated


@switch
def unnamed_loadings(is_manual: bool) -> Variant:
    return _manually_rotated if is_manual else rotated


def _manually_rotated(rotated: Loadings, angle: float, plane: Plane) -> Loadings:
    return engine.turned(rotated, angle, plane)


def manual_angle(is_manual: bool, angle: float) -> float:
    return angle if is_manual else 0.0


def automatic_rotation(rotation: str, start: str) -> str:
    return start if rotation == "manual" else rotation


# A manual rotation keeps the factors uncorrelated. After an oblique rotation, it starts from
# varimax with Kaiser normalisation.


def origin(automatic_rotation: str) -> str:
    """The rotation at which the angle is zero."""
    return "varimax" if automatic_rotation in ("promax", "oblimin") else automatic_rotation


def origin_kaiser(kaiser: bool, is_oblique: bool) -> bool:
    return kaiser or is_oblique


def varimax(model: FactorModel, origin_kaiser: bool) -> Loadings:
    return engine.varimax(model.loadings, kaiser=origin_kaiser)


@switch
def origin_loadings(is_oblique: bool) -> Variant:
    return varimax if is_oblique else rotated


def varimax_angle(origin_loadings: Loadings, plane: Plane, origin_kaiser: bool) -> float:
    return engine.varimax_angle(origin_loadings, plane, kaiser=origin_kaiser)


def manual_start(origin: str, origin_kaiser: bool) -> Fields:
    """The settings with which a manual rotation begins, so that the loadings do not jump."""
    return {"start": [origin], "kaiser": [str(origin_kaiser)]}


def along_with(moved: Fields, rotation: str, manual_start: Fields) -> Fields:
    begins = moved.get("rotation") == ["manual"] and rotation != "manual"
    return {**manual_start, "angle": ["0"]} if begins else {}
