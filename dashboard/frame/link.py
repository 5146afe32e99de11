"""A lab's state as the query of a link: ?lab=LAB&data=NAME&NAME=VALUE."""

from urllib.parse import parse_qs, urlencode

from .lab import Lab


def to_query(lab: Lab) -> str:
    return "?" + urlencode({"lab": [lab.key]} | lab.fields(), doseq=True)


def from_query(link: str) -> dict[str, list[str]]:
    """The fields of a whole link, or of its query alone.

    >>> from_query("http://localhost:5006/?lab=pca&columns=a&columns=b+c#top")
    {'lab': ['pca'], 'columns': ['a', 'b c']}
    """
    before, mark, after = link.partition("#")[0].partition("?")
    return parse_qs(after if mark else before if "=" in before else "", keep_blank_values=True)
