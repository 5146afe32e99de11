"""How people and programs spell blanks, numbers, dates and units.

The patterns hold in Python's `re` and in Arrow's RE2 alike, for text in Unicode's NFKC form.
"""

import re
import unicodedata

_ERRORS = "#n/a #div/0! #value! #ref! #name? #num! #null! #spill! #calc! #nv #wert! #zahl! #bezug!"
BLANK_ANYWHERE = ("", "NA", "N/A", "n/a", "NaN", "nan", "NULL", "null", "<NA>", "\\N", ".", "?") + (
    tuple(_ERRORS.upper().split())
)
BLANK_AMONG_VALUES = frozenset(
    [blank.lower() for blank in BLANK_ANYWHERE]
    + [
        "-",
        "--",
        "---",
        "–",
        "—",
        "..",
        "...",
        "n.a.",
        "n.a",
        "n/d",
        "n.d.",
        "nd",
        "k.a.",
        "none",
        "missing",
        "unknown",
        "nat",
        "-nan",
        "#na",
    ]
    + ["not available", "no data", "(blank)", "(null)", "#n/a n/a", "1.#ind", "-1.#ind", "1.#qnan"]
)
"""In lower case. In a column of text, “none” or “-” may be a level."""

_MEASURE = (
    r"(?:[pnμumcdhkMG]?(?:m|g|l|L|s|mol|M|Pa|W|Wh|V|A|J|N|Hz|B|cal|bar|Gy|S)"
    r"|°? ?[CFK]|°|‰|%|t|h|d|y"
    r"|ha|in|ft|lbs?|oz|mi|mph|kph|rpm|bpm|pp[mb]|dB|mmHg|psi|IU|U|deg[CF]?|pcs|sec|min|hrs?|yrs?"
    r"|(?:second|minute|hour|day|week|month|year|degree|gram|count|unit|point|dollar|euro)s?"
    r"|percent|kg|[$€£¥₹]|USD|EUR|GBP)(?:\^?[-−]?[123])?"
)
UNIT = rf"{_MEASURE}(?: ?[/·* ] ?{_MEASURE}){{0,3}}"
_CURRENCY = r"(?:[A-Z]{0,2}\$|[€£¥₹₩₽₺₪฿¢]|USD|EUR|GBP|CHF|JPY|CAD|AUD|[SND][EOK]K|PLN|kr\.?|zł|Kč)"
_MINUS = "[-−–]"
NUMBER = (
    rf"^(?P<open>\(?)(?P<sign>(?:{_MINUS}|\+)? ?)(?P<before>{_CURRENCY}?) ?"
    rf"(?P<inner>(?:{_MINUS}|\()?)"
    rf"(?P<digits>[0-9](?:[0-9.,'’ ]*[0-9])?[.]?|[.,][0-9]+)(?P<power>(?:[eE][-−+]?[0-9]+)?)"
    rf"(?P<after>(?: ?(?:%|°C?|{_CURRENCY})| {UNIT})?)(?P<close>(?:\)|{_MINUS})?)$"
)


def _digits(mark: str, other: str) -> str:
    grouped = rf"[1-9][0-9]{{0,2}}(?:[{other}'’ ][0-9]{{2,3}})*[{other}'’ ][0-9]{{3}}"
    return rf"^(?:[0-9]*|{grouped})(?:[{mark}][0-9]*)?$"


DIGITS = {"point": _digits(".", ","), "comma": _digits(",", ".")}
"""A number's digits under each decimal mark, in groups of thousands or of lakhs."""

MONTHS = {
    name: number
    for number, names in enumerate(
        [
            "jan january januar janv janvier ene enero",
            "feb february februar févr février febrero",
            "mar march mär mrz märz mars marzo",
            "apr april avr avril abr abril",
            "may mai mayo",
            "jun june juni juin junio",
            "jul july juli juil juillet julio",
            "aug august août ago agosto",
            "sep sept september septembre septiembre",
            "oct october okt oktober octobre octubre",
            "nov november novembre noviembre",
            "dec december dez dezember déc décembre dic diciembre",
        ],
        start=1,
    )
    for name in names.split()
}
_MONTH = f"(?P<month>{'|'.join(sorted(MONTHS, key=len, reverse=True))})[.]?"
_YEAR = "(?P<year>[0-9]{4}|[0-9]{2})"
_TIME = (
    r"(?:(?:t|,? +|:)(?P<hour>[0-9]{1,2})(?::(?P<minute>[0-9]{2})"
    r"(?::(?P<second>[0-9]{2}(?:[.,][0-9]+)?))?)? ?(?P<half>[ap]m)?"
    r" ?(?:z|utc|gmt)?(?:(?P<east>[-+])(?P<zone>[0-9]{2}):?(?P<zone_minute>[0-9]{2})?)?)?"
)
_WEEKDAY = "(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*[.,]? )?"
DATES = tuple(
    f"^{_WEEKDAY}{day}{_TIME}$"
    for day in (
        "(?P<year>[0-9]{4})[-/.年] ?(?P<month>[0-9]{1,2})[-/.月] ?(?P<day>[0-9]{1,2})[.日]?",
        f"(?P<first>[0-9]{{1,2}})[-/](?P<next>[0-9]{{1,2}})[-/]{_YEAR}",
        f"(?P<first>[0-9]{{1,2}})[.] ?(?P<next>[0-9]{{1,2}})[.] ?{_YEAR}",
        f"(?P<day>[0-9]{{1,2}})(?:st|nd|rd|th|[.])?[-/ ]?{_MONTH},?[-/ ]?{_YEAR}",
        f"{_MONTH}[-/ ](?P<day>[0-9]{{1,2}})(?:st|nd|rd|th)?,?[-/ ]{_YEAR}",
        f"(?P<year>[0-9]{{4}})[-/ ]{_MONTH}(?:[-/ ](?P<day>[0-9]{{1,2}}))?",
        f"{_MONTH}[-/ ](?P<year>[0-9]{{4}})",
        "(?P<year>[12][0-9]{3})[-/m](?P<month>0[1-9]|1[0-2])",
        "(?P<month>0?[1-9]|1[0-2])/(?P<year>[12][0-9]{3})",
        "(?P<year>[12][0-9]{3})[- ]?q(?P<quarter>[1-4])",
    )
)
"""In lower case. `first` and `next` are a day and a month, in an order that must be found out."""
DOTTED_DATE = "[0-9][.] ?[0-9]+[.]"
SHORT_MONTH = f"^{_MONTH}[-/ ](?P<year>[0-9]{{2}}){_TIME}$"
"""Excel's “Jan-24”. It could be a day without a year, so it is a date only if declared one."""

_NUMBER, _UNIT = re.compile(NUMBER), re.compile(rf"[(\[].*[)\]]|{UNIT}")
_DIGITS = re.compile("|".join(DIGITS.values()))
_DATE = re.compile(re.sub(r"\?P<\w+>", "?:", "|".join(DATES)))
LONGEST_VALUE = 80
RAISED_DIGIT = "[0-9][⁰¹²³⁴⁵⁶⁷⁸⁹]"
"""A power or a footnote's mark, which NFKC would make one more digit."""


def is_blank(cell: str) -> bool:
    return cell.lower() in BLANK_AMONG_VALUES


def is_number(cell: str) -> bool:
    found = len(cell) <= LONGEST_VALUE and _NUMBER.match(unicodedata.normalize("NFKC", cell))
    return bool(found and _DIGITS.match(found["digits"]) and not re.search(RAISED_DIGIT, cell))


def is_value(cell: str) -> bool:
    """Whether a cell is a number or a date."""
    return is_number(cell) or (len(cell) <= LONGEST_VALUE and bool(_DATE.match(cell.lower())))


def is_word(cell: str) -> bool:
    return not (is_blank(cell) or is_value(cell))


def is_unit(cell: str) -> bool:
    return bool(_UNIT.fullmatch(unicodedata.normalize("NFKC", cell)))
