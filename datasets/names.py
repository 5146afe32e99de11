"""What a column's name suggests about its part in a study."""

import re

_UNITS = re.compile(
    "subject|subj|patient|participant|person|respondent|individual|child|student|pupil|worker"
    "|athlete|animal|chick|rat|mouse|dog|cow|pig|sheep|horse|mare|bird|fish|brood|nest|litter"
    "|tree|plant|seed|plot|site|cluster|school|clinic|hospital|household|family|batch|run|unit|firm"
    "|(u?subj|subject|pat|patient|pt|p|case|person|user|hh)?id"
)
_LABELS = {"no", "nr", "num", "number", "code", "name", "key", "label", "index"}
_TIMES = re.compile(
    "(year|yr|month|week|day|date|hour|minute|time|age|visit|wave|period|quarter|season|trial)s?"
)


def is_named_like_a_subject(name: str) -> bool:
    """As patient_id, PatientNo and Chick are, and plant_height is not."""
    words = [word for word in _words(name) if word not in _LABELS]
    return "id" in words or (bool(words) and all(map(_UNITS.fullmatch, words)))


def is_named_like_a_time(name: str) -> bool:
    return any(map(_TIMES.fullmatch, _words(name)))


def _words(name: str) -> list[str]:
    return [word.lower() for word in re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])", name)]
