"""Formulas that fit the width of a phone."""


def stacked(first: str, second: str) -> str:
    """Two lines of TeX. The footer has room for them only in the text style, without tall sums."""
    return rf"\begin{{array}}{{l}} {first} \\[-1pt] {second} \end{{array}}"
