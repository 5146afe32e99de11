"""Guesses a column's role in a study from its name."""

import re
from collections.abc import Container

_PEOPLE = "subject|subj|patient|participant|person|respondent"
_UNITS = re.compile(
    f"{_PEOPLE}|individual|child|student|pupil|worker|athlete|animal|chick|rat|mouse|dog|cow|pig"
    "|sheep|horse|mare|bird|fish|brood|nest|litter|tree|plant|seed|plot|site|cluster|school|clinic"
    "|hospital|household|family|batch|run|unit|firm"
)
_ID = re.compile(f"({_PEOPLE}|usubj|pat|pt|p|case|record|user|hh)?id")
_SERIAL = re.compile(f"({_PEOPLE}|case|record|serial)(no|nr|num|number)?")
_LABELS = {"no", "nr", "num", "number", "code", "name", "key", "label", "index"}
_EXPOSURES = re.compile(
    "(pop|population)(size|n)?|(person|patient|p)(years|yrs|time|days)|(pop|population|n)?atrisk"
    "|exposure|effort"
)
AGE = "age(in)?(yrs?|years|mo|months)?"
_BACKGROUND = re.compile(f"{AGE}|lat|latitude|lon|long|longitude")
_TIMES = re.compile(
    "(year|yr|month|week|day|date|hour|minute|time|age|visit|wave|period|quarter|season|trial)s?"
)


def is_named_like_an_id(name: str) -> bool:
    """Whether the name suggests an identifier, as patient_id, SUBJID and index do."""
    is_key = run_together(name) in ("index", "row", "zipcode")
    return is_key or bool(_ID.fullmatch(run_together(name))) or words_of(name)[-1:] == ["id"]


def is_named_like_a_serial_number(name: str) -> bool:
    """Whether the name suggests a case number, as Subject and case_no do, but not site_id."""
    return any(pattern.fullmatch(run_together(name)) for pattern in (_SERIAL, _ID))


def is_named_like_a_subject(name: str) -> bool:
    """Whether the name suggests subjects, as patient_id and Chick do, but not plant_height."""
    words = [word for word in words_of(name) if word not in _LABELS]
    are_units = all(_UNITS.fullmatch(word) or _ID.fullmatch(word) for word in words)
    return "id" in words or (bool(words) and are_units)


def is_named_like_a_response(name: str, others: Container[str]) -> bool:
    """Whether the name is like outcome or y. Beside a column z, y is only a coordinate."""
    if run_together(name) == "y":
        return "z" not in others and "Z" not in others
    return run_together(name) in ("response", "outcome", "target")


def is_named_like_an_exposure(name: str) -> bool:
    """Whether the name is like population or person_years, but not like pop_density."""
    return bool(_EXPOSURES.fullmatch(run_together(name)))


def is_named_like_a_time(name: str) -> bool:
    return any(map(_TIMES.fullmatch, words_of(name)))


def is_named_like_a_calendar_unit(name: str) -> bool:
    """Whether the name is like Day or year. Unlike time and age, these are not measured."""
    return run_together(name) in ("year", "month", "week", "day", "hour")


def is_rarely_a_response(name: str) -> bool:
    """Whether the name says when or where a row was observed, or at what age."""
    return is_named_like_a_calendar_unit(name) or bool(_BACKGROUND.fullmatch(run_together(name)))


def words_of(name: str) -> list[str]:
    """Split a name like bodyMass_2 into lower-case words and numbers."""
    return [word.lower() for word in re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+", name)]


def run_together(name: str) -> str:
    """Return the name in lower case, without spaces or signs."""
    return re.sub(r"[\W_]", "", name.lower())
