"""The views that every linear smoother offers, each written once against its weights."""

from . import bias, choosing, coverage, residuals, slope, weights

SHARED_VIEWS = {
    "weights": weights.VIEW,
    "choosing": choosing.VIEW,
    "bias": bias.VIEW,
    "coverage": coverage.VIEW,
    "residuals": residuals.VIEW,
    "slope": slope.VIEW,
}
