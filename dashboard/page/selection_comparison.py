"""The dialog that shows how the selected rows differ from the rest of the table."""

from ... import engine
from ...datasets import Column, Groups, RowSet, Table
from ...engine.errors import counted
from ...engine.results import CategoryDifference, NumericDifference
from ..core.formatting import format_decimal, format_place
from ..core.selection import selected_among_rows
from ..plots.arranging import shortened
from .controls import Plain

_MOST_LISTED, _MOST_NAMED, _LONGEST_LABEL = 30, 3, 24
_FEW_ROWS = 10


def comparison(table: Table, selection: RowSet | None) -> Plain:
    """Return a line for each column, with the one that differs most first."""
    is_selected = selected_among_rows(table, selection)
    differences = engine.compare_subset(
        is_selected,
        {name: column.values for name, column in table.columns.items() if not column.is_counter},
        {name: groups.codes for name, groups in table.text_groups.items()},
    )
    count = int(is_selected.sum())
    sizes = count, table.rows - count
    return {
        "sides": [f"Selected ({counted(sizes[0], 'row')})", f"Rest ({counted(sizes[1], 'row')})"],
        "lines": [_line(table, difference, sizes) for difference in differences[:_MOST_LISTED]],
        "note": _note(table, {difference.name for difference in differences}, min(sizes)),
    }


def _line(
    table: Table, difference: NumericDifference | CategoryDifference, sizes: tuple[int, int]
) -> Plain:
    if isinstance(difference, NumericDifference):
        line = _of_numbers(difference, table.columns[difference.name])
    else:
        line = _of_categories(difference, table.text_groups[difference.name])
    if missing := sum(sizes) - sum(difference.counts):
        selected = sizes[0] - difference.counts[0]
        line["details"].append(
            f"Missing: {selected:,} selected, {missing - selected:,} of the rest"
        )
    inside, outside = map(_percent, difference.shares)
    contrast = f"{line.pop('condition')}: {inside} of the selected, {outside} of the rest"
    heights = difference.distributions / difference.distributions.max()
    return line | {
        "name": difference.name,
        "contrast": contrast if difference.distance > 1e-12 else "The distributions are equal",
        "distance": round(difference.distance, 4),
        "distance_text": format_decimal(difference.distance),
        "bars": heights.round(5).tolist(),
    }


def _of_numbers(difference: NumericDifference, column: Column) -> Plain:
    low, high = difference.ends

    def place(value: float) -> str:
        return format_place(value, column, high - low or abs(high) or 1.0)

    sides = ("later", "earlier") if column.is_date else ("more", "less")
    threshold = place(difference.threshold)
    if label := column.value_labels.get(difference.threshold):
        threshold += f" ({shortened(label, _LONGEST_LABEL)})"
    selected, rest = map(place, difference.means)
    return {
        "condition": f"{threshold} or {sides[0] if difference.is_higher else sides[1]}",
        "details": [f"Mean: {selected} in the selected, {rest} in the rest"],
        "labels": [place(low), place(high)],
        "is_numeric": True,
    }


def _of_categories(difference: CategoryDifference, groups: Groups) -> Plain:
    labels = [shortened(label, _LONGEST_LABEL) for label in groups.labels]
    return {
        "condition": " or ".join(labels[code] for code in difference.commoner),
        "details": [],
        "labels": labels[: difference.distributions.shape[1]],
        "is_numeric": False,
    }


def _percent(share: float) -> str:
    """Return a whole percentage, which is 0% or 100% only if that is exact."""
    if 1e-12 < share < 0.005:
        return "under 1%"
    return "over 99%" if 0.995 <= share < 1 - 1e-12 else f"{share:.0%}"


def _note(table: Table, compared: set[str], smaller: int) -> str:
    sentences = [
        "The difference is the gap between the two percentages: 0 for equal distributions, and 1 "
        "for no overlap. There are no p-values, because rows that are chosen by eye always differ "
        "from the rest."
    ]
    if smaller < _FEW_ROWS:
        sentences.append(f"With only {counted(smaller, 'row')}, large gaps can arise by chance.")
    if len(compared) > _MOST_LISTED:
        sentences.append(f"These are the first {_MOST_LISTED} of {len(compared):,} columns.")
    if others := [shortened(name, _LONGEST_LABEL) for name in table.every if name not in compared]:
        more = f" and {len(others) - _MOST_NAMED:,} more" if others[_MOST_NAMED:] else ""
        sentences.append(
            "Identifiers, text with many values, and columns that are empty on one side are not "
            f"compared ({', '.join(others[:_MOST_NAMED])}{more})."
        )
    return " ".join(sentences)
