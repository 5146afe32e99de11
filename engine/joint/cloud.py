"""Several columns prepared once, and the coordinates that make a kernel round."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Floats, Indices, Mask, as_floats, read_only
from ..density.support import UNBOUNDED, LogScale, Support
from ..errors import Refusal, quoted, require_choice, require_positive
from ..extent import Extent, extent_of
from ..frames import Table
from ..gaussian.bumps import Bumps, distinct_rows
from ..lazy import cached_property
from ..multivariate.matrix import named_columns
from ..rows import RowsUsed, complete_rows, require_variation
from ..sample import Sample

FORMS = ("full", "product")
_FLATTEST = 1e-10


class Cloud:
    """The complete rows of a table. Pass one in place of the table to prepare it only once."""

    def __init__(self, data: Table, names: Sequence[str] | None = None) -> None:
        columns, self.names = named_columns(data, names, least=1)
        self.rows: RowsUsed = complete_rows(columns, self.names, least=len(columns) + 1)
        kept = [column[self.rows.kept] for column in columns]
        require_variation(kept, self.names)
        self.values: Floats = read_only(np.column_stack(kept))
        self.extents: tuple[Extent, ...] = tuple(extent_of(column) for column in kept)
        self.centre: Floats = read_only(np.median(self.values, axis=0))
        self._scaled: dict[tuple[LogScale | None, ...], Cloud] = {}

    @staticmethod
    def of(data: "ArrayLike | Cloud", names: Sequence[str] | None = None) -> "Cloud":
        return data if isinstance(data, Cloud) else Cloud(data, names)

    @property
    def n(self) -> int:
        return len(self.values)

    @property
    def dimensions(self) -> int:
        return len(self.names)

    @cached_property
    def in_bulk(self) -> Mask:
        """The rows with no outlier; all rows if those would not vary."""
        low, high = np.transpose([extent.bulk for extent in self.extents])
        near = ((self.values >= low) & (self.values <= high)).all(axis=1)
        vary = near.sum() > self.dimensions and np.ptp(self.values[near], axis=0).all()
        return read_only(near if vary else np.ones(self.n, dtype=bool))

    @cached_property
    def distinct(self) -> tuple[Indices, Indices]:
        return distinct_rows(self.values)

    @cached_property
    def samples(self) -> tuple[Sample, ...]:
        """Each column by itself."""
        return tuple(
            Sample(v, name=name) for v, name in zip(self.values.T, self.names, strict=True)
        )

    def scaled(self, supports: Sequence[Support]) -> "Cloud":
        """The cloud with each column on the scale of its support. It is prepared only once."""
        logs = tuple(support.log for support in supports)
        if not any(logs):
            return self
        if logs not in self._scaled:
            self._scaled[logs] = Cloud(_on_scales(self.values, supports), self.names)
        return self._scaled[logs]

    def shape(self, form: str = "full", groups: Indices | None = None) -> Floats:
        """The covariance matrix, or for `product` its diagonal, without the outliers.

        With a group number for each row, it is the covariance within the groups.
        """
        require_choice("form", form, FORMS)
        rows = self.in_bulk
        codes = np.zeros(self.n, dtype=np.intp) if groups is None else groups
        apart = less_group_means(self.values[rows] - self.centre, codes[rows])
        covariance = apart.T @ apart / max(len(apart) - len(np.unique(codes)), 1)
        sds = np.sqrt(covariance.diagonal())
        least = _FLATTEST * np.array([np.ptp(extent.bulk) for extent in self.extents])
        if flat := [self.names[column] for column in np.flatnonzero(sds <= least)]:
            raise Refusal(
                f"{quoted(*flat)} does not vary within any group. Choose other columns or groups."
            )
        if form == "product":
            return np.diag(covariance.diagonal())
        if np.linalg.eigvalsh(covariance / np.outer(sds, sds))[0] < _FLATTEST:
            raise Refusal(
                f"{quoted(*self.names)} are exact linear combinations of each other, so a full "
                "bandwidth matrix would be singular. Choose other columns, or a diagonal bandwidth "
                "matrix (a product kernel)."
            )
        return covariance


def _on_scales(rows: Floats, supports: Sequence[Support]) -> Floats:
    columns = zip(rows.T, supports, strict=True)
    return np.column_stack([each.log(x) if each.log else x for x, each in columns])


def less_group_means(values: Floats, codes: Indices) -> Floats:
    """Each row less the mean of its group."""
    sums = np.transpose([np.bincount(codes, column) for column in values.T])
    return values - sums[codes] / np.bincount(codes)[codes, None]


class Sphered:
    """A cloud in the coordinates where the kernel with the matrix `shape` is a standard normal.

    `supports` gives each column's bounds and scale. With a log scale among them, `shape` is on
    that scale, as `cloud.scaled(supports).shape()` is.
    """

    def __init__(self, cloud: Cloud, shape: ArrayLike, supports: Sequence[Support] = ()) -> None:
        self.cloud, self.shape = cloud, read_only(np.array(shape, dtype=np.float64))
        size = cloud.dimensions
        self.supports = tuple(supports) or (UNBOUNDED,) * size
        if len(self.supports) != size:
            raise Refusal(f"Give a support for each of the {size} columns.")
        for support, sample in zip(self.supports, cloud.samples, strict=True):
            support.require_holds(sample)
        self.scaled = cloud.scaled(self.supports)
        try:
            if self.shape.shape != (size, size) or not np.isfinite(self.shape).all():
                raise np.linalg.LinAlgError
            self.root: Floats = read_only(as_floats(np.linalg.cholesky(self.shape)))
            scales = np.sqrt(self.shape.diagonal())
            if (np.abs(self.shape - self.shape.T) > 1e-6 * np.outer(scales, scales)).any():
                raise np.linalg.LinAlgError
        except np.linalg.LinAlgError:
            raise Refusal(
                f"For {size} columns, give {size} standard deviations above 0, or a symmetric, "
                "positive definite "
                f"{size} × {size} bandwidth matrix."
            ) from None
        self._inverse = np.linalg.inv(self.root / scales[:, None]) / scales
        self.points: Floats = read_only(self._sphered(self.scaled.values))
        self.bumps = Bumps.of_rows(self.points)

    @property
    def per_unit(self) -> Floats:
        """How far one unit of each column reaches in these coordinates."""
        return np.linalg.norm(self._inverse, axis=0)

    def stretched(self, stretch: float) -> "Sphered":
        """In the plane, for a kernel `stretch` times as wide for its height, with the same area."""
        require_positive("stretch", stretch)
        require_choice("the number of columns to stretch", self.cloud.dimensions, (2,))
        scales = np.sqrt([stretch, 1 / stretch])
        shape = self.shape * np.outer(scales, scales)
        return self if stretch == 1 else Sphered(self.cloud, shape, self.supports)

    def into(self, places: ArrayLike) -> Floats:
        """Rows in the columns' units, as rows in these coordinates."""
        rows = np.array(places, dtype=np.float64, ndmin=2)
        if rows.ndim != 2 or rows.shape[1] != self.cloud.dimensions or not np.isfinite(rows).all():
            raise Refusal(f"Each point needs a number for each of {quoted(*self.cloud.names)}.")
        return self._sphered(self.on_scales(rows))

    def _sphered(self, scaled: Floats) -> Floats:
        return (scaled - self.scaled.centre) @ self._inverse.T

    def back(self, points: Floats) -> Floats:
        columns = zip((points @ self.root.T + self.scaled.centre).T, self.supports, strict=True)
        return np.column_stack([each.log.inverse(x) if each.log else x for x, each in columns])

    def on_scales(self, rows: Floats) -> Floats:
        """Rows in the columns' units, with each column on the scale of its support."""
        return _on_scales(rows, self.supports)

    @cached_property
    def bulk_box(self) -> tuple[Floats, Floats]:
        """The least and the greatest coordinates of the rows with no outlier."""
        near = self.points[self.scaled.in_bulk]
        return near.min(axis=0), near.max(axis=0)

    @cached_property
    def outlying_points(self) -> Floats:
        """In an order that is not that of the rows."""
        far = self.points[~self.scaled.in_bulk]
        return read_only(far[np.lexsort(far.T)])
