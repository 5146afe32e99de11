"""The setting and the stage for views that show one group at a time."""

from collections.abc import Sequence

from ...core.settings import Pick


def _labels(group_labels: Sequence[str]) -> Sequence[str]:
    return group_labels


SETTINGS = {
    "shown": Pick("Group shown", "The group that is plotted.", _labels, when=lambda group: group)
}


def shown_group(shown: str | None) -> str:
    return shown or ""
