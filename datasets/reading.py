"""The options of the reader. Whatever is left at None is worked out from the file."""

from dataclasses import dataclass

from ..engine.errors import require_choice

SEPARATORS = {"tab": "\t", "semicolon": ";", "bar": "|", "comma": ",", "space": " ", "none": "\x1f"}
ENCODINGS = {
    "utf-8": "UTF-8",
    "utf-16": "UTF-16",
    "cp1252": "Western",
    "cp1250": "Central European",
    "cp1251": "Cyrillic",
    "cp1253": "Greek",
    "cp1254": "Turkish",
    "cp1255": "Hebrew",
    "cp1256": "Arabic",
    "cp1257": "Baltic",
    "cp874": "Thai",
    "cp932": "Japanese",
    "cp949": "Korean",
    "gb18030": "Simplified Chinese",
    "cp950": "Traditional Chinese",
    "mac-roman": "Old Mac",
}
CHOICES = {
    "encoding": ENCODINGS,
    "separator": {name: name.capitalize() for name in SEPARATORS},
    "decimal": {"point": "Point: 1,234.5", "comma": "Comma: 1.234,5"},
    "dates": {"day-first": "Day first", "month-first": "Month first", "year-first": "Year first"},
    "words": {"blank": "Count as blanks", "text": "Make the column text"},
    "totals": {"drop": "Leave out", "keep": "Keep as data"},
}


@dataclass(frozen=True)
class Reading:
    sheet: str | None = None
    encoding: str | None = None
    separator: str | None = None
    header: int | None = None
    """The row of names, counted from 1. With 0 there is none."""
    decimal: str | None = None
    dates: str | None = None
    words: str | None = None
    """What a few words in a column of numbers or dates do."""
    totals: str | None = None
    """What becomes of rows that look like a summary of the others."""

    def __post_init__(self) -> None:
        for name, choices in CHOICES.items():
            if (value := getattr(self, name)) is not None:
                require_choice(name, value, choices)
