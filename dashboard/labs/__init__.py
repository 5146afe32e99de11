"""The labs, in the order of the page's navigation."""

from types import MappingProxyType

from ..core.lab import Lab

_ORDER = "density density_2d local splines smoothing_spline compare additive pca factor cca manova neighbors"
# TEMPORARY, while the labs are rewritten: it lists those that have a lab.py.
_MODULES = [
    __import__(f"{__name__}.{n}.lab", fromlist=["x"])
    for n in _ORDER.split()
    if __import__("os").path.exists(f"{__path__[0]}/{n}/lab.py")
]
LABS = MappingProxyType(
    {
        v.key: v
        for m in _MODULES
        for v in vars(m).values()
        if isinstance(v, type) and issubclass(v, Lab) and v.__module__ == m.__name__
    }
)
FIRST_LAB = next(iter(LABS))
