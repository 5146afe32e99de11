"""Reads a number as a student types it. A text with two meanings is refused, and never guessed."""

import re
import unicodedata
from math import isfinite

from ...engine import Refusal

LONGEST_NUMBER = 40
_LONGEST_TYPED = 400
"""With its unit and any spaces. Tidying megabytes of text would take a minute."""
_SUPERSCRIPTS = str.maketrans("⁻⁺⁰¹²³⁴⁵⁶⁷⁸⁹", "-+0123456789")
_LOOKALIKES = str.maketrans(
    dict.fromkeys("−‐‒–—", "-") | {"٫": ".", "。": ".", "٬": "'", "’": "'", "٪": "%"}
)
_NUMBER = re.compile(
    r"[=~≈]? ?(?P<sign>[-+]?) ?(?P<digits>[0-9.,' ]+?)"
    r"(?: ?(?:[eE]|[×xX*] ?10 ?\^) ?(?P<power>[-+]?[0-9]{1,3})| ?/ ?(?P<divisor>[1-9][0-9]*))?"
)
_PLAIN = re.compile(r"[0-9]+[.,]?[0-9]*|[.,][0-9]+")
_GROUPED = re.compile(
    r"(?P<whole>[1-9][0-9]{0,2}(?P<mark>[.,' ])[0-9]{3}(?:(?P=mark)[0-9]{3})*)"
    r"(?:(?!(?P=mark))[.,](?P<fraction>[0-9]*))?"
)
_AMBIGUOUS = re.compile(r"[1-9][0-9]{0,2},[0-9]{3}")
_NOT_A_NUMBER = "Type one number, such as 12.5 or −0.3."


def read_number(typed: str, unit: str = "") -> float:
    """Return the number in a typed answer. The answer may end in the question's `unit`.

    >>> read_number("−0,5"), read_number("1 234.5"), read_number("45 %", unit="%")
    (-0.5, 1234.5, 45.0)
    """
    if len(typed) > _LONGEST_TYPED:
        raise Refusal(_NOT_A_NUMBER)
    text = _plain(typed).removesuffix(_plain(unit)).strip()
    if text.endswith("%"):
        # The question may want 45 or 0.45, and only its wording tells which.
        raise Refusal("This question does not ask for a percentage. Type the number without “%”.")
    if len(text) > LONGEST_NUMBER or not (found := _NUMBER.fullmatch(text)):
        raise Refusal(_NOT_A_NUMBER)
    number = float(f"{found['sign']}{_decimal(found['digits'].strip())}e{found['power'] or 0}")
    if not isfinite(number):
        raise Refusal(_NOT_A_NUMBER)
    return number / int(found["divisor"] or 1) + 0.0  # the sum turns −0 into 0


def _plain(typed: str) -> str:
    """Return the text with ASCII digits and signs, single spaces, and no invisible marks."""
    # NFKC alone would turn 10² into 102, and 1½ into 11⁄2, which is refused.
    text = re.sub("[⁻⁺⁰¹²³⁴-⁹]+", lambda power: "^" + power[0].translate(_SUPERSCRIPTS), typed)
    text = unicodedata.normalize("NFKC", text).translate(_LOOKALIKES)
    visible = (each for each in text if unicodedata.category(each) != "Cf")
    return " ".join("".join(str(unicodedata.decimal(each, each)) for each in visible).split())


def _decimal(digits: str) -> str:
    """Return the digits with a decimal point, and without marks between the thousands."""
    if _AMBIGUOUS.fullmatch(digits):
        whole, decimal = digits.replace(",", ""), digits.replace(",", ".")
        raise Refusal(f"The comma in {digits} has two meanings. Type {whole} or {decimal}.")
    if _PLAIN.fullmatch(digits):
        return digits.replace(",", ".")
    if found := _GROUPED.fullmatch(digits):
        return f"{found['whole'].replace(found['mark'], '')}.{found['fraction'] or 0}"
    raise Refusal(_NOT_A_NUMBER)
