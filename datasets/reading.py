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
CENSORED = {
    "half": "use half the limit",
    "limit": "use the limit",
    "zero": "use zero",
    "blank": "treat them as missing",
}
CHOICES = {
    "encoding": ENCODINGS,
    "separator": {name: name.capitalize() for name in SEPARATORS},
    "decimal": {"point": "Point: 1,234.5", "comma": "Comma: 1.234,5"},
    "dates": {"day-first": "Day first", "month-first": "Month first", "year-first": "Year first"},
    "words": {"blank": "Missing values", "text": "Text column"},
    "totals": {"drop": "Leave out", "keep": "Keep as data"},
    "censored": {
        "half": "Half the limit",
        "limit": "The limit",
        "zero": "Zero",
        "blank": "Missing",
    },
    "flags": {"ignore": "Ignore the flag", "words": "Treat as text"},
    "times": {"hours": "h:mm", "minutes": "m:ss", "text": "Text"},
    "na": {"blank": "Missing value", "word": "Text"},
    "likert": {"numbers": "Numbers", "words": "Text"},
}


@dataclass(frozen=True)
class Reading:
    sheet: str | None = None
    encoding: str | None = None
    separator: str | None = None
    header: int | None = None
    """The header row, counted from 1. With 0 there is none."""
    decimal: str | None = None
    dates: str | None = None
    words: str | None = None
    """Whether a few text cells among numbers or dates are missing, or make the column text."""
    totals: str | None = None
    """Whether to drop or keep rows that look like a summary of the others."""
    censored: str | None = None
    """What replaces a value below a limit, such as <0.5. A value above one becomes the limit."""
    flags: str | None = None
    """Whether a number with a flag, such as “55.1 e”, is read as that number or as text."""
    times: str | None = None
    """The first unit of a time like 1:30, or "text" to leave all times as text."""
    na: str | None = None
    """Whether NA in a column of text is a missing value or a word."""
    likert: str | None = None
    """Whether answers like “Strongly agree” are coded as numbers."""

    def __post_init__(self) -> None:
        for name, choices in CHOICES.items():
            if (value := getattr(self, name)) is not None:
                require_choice(name, value, choices)
