"""How people and programs spell blanks, numbers, dates and units.

The patterns hold in Python's `re` and in Arrow's RE2 alike, for text in Unicode's NFKC form.
"""

import re
import unicodedata

_ERRORS = "#n/a #div/0! #value! #ref! #name? #num! #null! #spill! #calc! #nv #wert! #zahl! #bezug!"
BLANK_ANYWHERE = ("", "NA", "N/A", "n/a", "NaN", "nan", "NULL", "null", "<NA>", "\\N", ".", "?") + (
    tuple(_ERRORS.upper().split())
)
_NO_VALUE = (
    "-|--|---|–|—|..|...|:|: c|: u|: z|n.a.|n.a|k.a.|none|missing|unknown|nat|-nan|#na"
    "|not available|no data|(blank)|(null)|#n/a n/a|1.#ind|-1.#ind|1.#qnan"
)
NOT_DETECTED = ("nd", "n.d.", "n.d", "n/d", "not detected", "bdl", "bql", "<lod", "<loq", "<dl")
"""These cells hold no number, but may stand for one below a limit that they do not state."""
BLANK_AMONG_VALUES = {*map(str.lower, BLANK_ANYWHERE), *_NO_VALUE.split("|"), *NOT_DETECTED}
"""In lower case. In a column of text, “none” or “-” may be a level."""

_MEASURE = (
    r"(?:[pnμumcdhkMG]?(?:m|g|l|L|s|mol|M|Pa|W|Wh|V|A|J|N|Hz|B|cal|bar|Gy|S)"
    r"|°? ?[CFK]|°|‰|%|t|h|d|y"
    r"|ha|in|ft|lbs?|oz|mi|mph|kph|rpm|bpm|pp[mb]|dB|mmHg|psi|IU|U|pcs|sec|min|hrs?|yrs?"
    r"|(?:second|minute|hour|day|week|month|year|degree|gram|count|unit|point|dollar)s?"
    r"|euros?|[Dd]eg ?[CFT]?|[Vv]olts|percent|kg|[$€£¥₹]|USD|EUR|GBP)(?:\^?[-−]?[123])?"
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
LIMIT = "^[<>≤≥]=? ?"
"""What marks a censored value, such as <0.5 for one below a limit of detection."""
FLAG = r"(?: [bcdefnprsuz]{1,3}| ?\([a-z]\)| ?[*†‡]+)$"
"""What an agency writes after a number, such as “e” for an estimate."""


def _digits(mark: str, other: str) -> str:
    grouped = rf"[1-9][0-9]{{0,2}}(?:[{other}'’ ][0-9]{{2,3}})*[{other}'’ ][0-9]{{3}}"
    return rf"^(?:[0-9]*|{grouped})(?:[{mark}][0-9]*)?$"


DIGITS = {"point": _digits(".", ","), "comma": _digits(",", ".")}
"""A number's digits under each decimal mark, in groups of thousands or of lakhs."""

_MONTH_NAMES = (
    "jan january januar janv janvier ene enero q1, feb february februar févr février febrero, "
    "mar march mär mrz märz mars marzo, apr april avr avril abr abril q2, may mai mayo, "
    "jun june juni juin junio, jul july juli juil juillet julio q3, aug august août ago agosto, "
    "sep sept september septembre septiembre, oct october okt oktober octobre octubre q4, "
    "nov november novembre noviembre, dec december dez dezember déc décembre dic diciembre"
)
MONTHS = {name: k for k, names in enumerate(_MONTH_NAMES.split(","), 1) for name in names.split()}
"""A quarter stands for its first month."""
_MONTH = f"(?:{'|'.join(sorted(filter(str.isalpha, MONTHS), key=len, reverse=True))})[.]?"
_N, _YEAR, _FULL_YEAR = "[0-9]{1,2}", "(?:[0-9]{4}|[0-9]{2})", "[12][0-9]{3}"
NUMERIC_DAY = f"{_N}[-/]{_N}[-/]{_YEAR}|{_N}[.] ?{_N}[.] ?{_YEAR}"
DAYS = {
    f"[0-9]{{4}}[-/.年] ?{_N}[-/.月] ?{_N}[.日]?|[0-9]{{4}}[-/ ]{_MONTH}[-/ ]{_N}": "%Y %m %d",
    NUMERIC_DAY: "",
    f"{_N}(?:st|nd|rd|th|[.])?[-/ ]?{_MONTH},?[-/ ]?{_YEAR}": "%d %m %Y",
    f"{_MONTH}[-/ ]{_N}(?:st|nd|rd|th)?,?[-/ ]{_YEAR}": "%m %d %Y",
    f"{_FULL_YEAR}(?:[-/ ]{_MONTH}|[-/m](?:0[1-9]|1[0-2])|m[1-9]|[- ]?q[1-4])": "%Y %m",
    f"(?:{_MONTH}[-/ ]|(?:0?[1-9]|1[0-2])/|q[1-4][-/ ]){_FULL_YEAR}": "%m %Y",
}
"""How a day may look in lower case, with the `strptime` format of its numbers, if certain."""
SHORT_MONTH = f"{_MONTH}[-/ ][0-9]{{2}}"
"""Excel's “Jan-24”. It could be a day without a year, so it is a date only if declared one."""
DOTTED_DATE = "[0-9][.] ?[0-9]+[.]"
_SIXTY, _HALF = ":[0-5][0-9]", " ?(?P<half>[ap][.]?m[.]?)?"
DATE = (
    "^(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*[.,]? )?(?P<day>DAY)"
    f"(?:(?:t|,? +|:)(?P<clock>(?:[01]?[0-9]|2[0-4])(?:{_SIXTY}(?:{_SIXTY}(?:[.,][0-9]+)?)?)?)"
    f"{_HALF} ?(?:z|utc|gmt)?(?P<zone>[-+][0-9]{{1,2}}(?::?[0-9]{{2}})?)?)?$"
)
"""A date with its time. The patterns of days take the place of DAY."""
_DAYS = r"(?:[0-9]{1,5} days?,? \+?)?"
TIME = f"^(?P<clock>-?{_DAYS}[0-9]{{1,5}}{_SIXTY}(?:{_SIXTY})?(?:[.,][0-9]+)?){_HALF}$"
"""A duration, or a time of day."""

_NUMBER, _UNIT = re.compile(NUMBER), re.compile(rf"[(\[].*[)\]]|{UNIT}")
_DIGITS = re.compile("|".join(DIGITS.values()))
_DATE = re.compile(DATE.replace("DAY", "|".join(DAYS)))
LONGEST_VALUE = 80
RAISED_DIGIT = "[0-9][⁰¹²³⁴⁵⁶⁷⁸⁹]"
"""A power or a footnote's mark, which NFKC would make one more digit."""


def is_blank(cell: str) -> bool:
    return cell.lower() in BLANK_AMONG_VALUES


def is_number(cell: str) -> bool:
    found = len(cell) <= LONGEST_VALUE and _NUMBER.match(unicodedata.normalize("NFKC", cell))
    return bool(found and _DIGITS.match(found["digits"]) and not re.search(RAISED_DIGIT, cell))


def is_date(cell: str) -> bool:
    return len(cell) <= LONGEST_VALUE and bool(_DATE.match(cell.lower()))


def is_time(cell: str) -> bool:
    return bool(re.match(TIME, cell.lower()))


def is_value(cell: str) -> bool:
    """Whether a cell is a date, a time or a number, which may be censored or flagged."""
    if is_number(cell) or is_date(cell) or is_time(cell):
        return True
    return len(cell) <= LONGEST_VALUE and is_number(re.sub(f"{LIMIT}|{FLAG}", "", cell))


def is_word(cell: str) -> bool:
    return not (is_blank(cell) or is_value(cell))


def is_unit(cell: str) -> bool:
    return bool(_UNIT.fullmatch(unicodedata.normalize("NFKC", cell)))


def is_clear_unit(cell: str) -> bool:
    """Whether it is a unit that is not also a usual name for a column, as “y” and “day” are."""
    usual = "[tyhdA-Z]|(second|minute|hour|day|week|month|year|count|point)s?"
    return is_unit(cell) and not re.fullmatch(usual, cell)
