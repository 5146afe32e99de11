"""What a change of some settings does to the others."""

from collections.abc import Collection, Mapping
from contextlib import suppress
from typing import Any

from ...datasets.preparation import parse_steps
from ...engine import Refusal
from ...engine.errors import quoted
from .brush import apply_brush, forget_brush
from .column_settings import OfColumns
from .edited_settings import Entries
from .selection import Selection
from .settings import Pick
from .source import DATA_SETTINGS
from .state import LabState
from .table_settings import RESHAPING

_BEFORE_THE_STEPS = (*RESHAPING, "blank")


def settle(state: LabState, values: Mapping[str, Any], named: Collection[str]) -> list[str]:
    """Set the `values`, and bring the other settings into line with them.

    The `named` settings are those that the user asked for. They win over every rule, and only they
    imply other values. Return a sentence on each value that the data do not allow.
    """
    old = {name: state.values[name] for name in values if values[name] != state.values[name]}
    state.set(values)
    changed, given = {*old, *_swap(state, old, named)}, {*values, *named}
    lowered, state.lowered = state.lowered, {}
    state.set({name: n for name, n in lowered.items() if name not in {*named, *changed}})
    _reset_followers(state, changed, but=given)
    forget_brush(state, given, changed)
    _forget_row_numbers(state, old, given)
    if changed & set(RESHAPING) or _is_reshaped(state, old):
        entries = (name for name, each in state.settings.items() if isinstance(each, Entries))
        _reset_followers(state, {"data"}, but={*given, *DATA_SETTINGS, *entries})
    _imply(state, named)
    state.set({k: v for k, v in state.source.first_choices().items() if state.values[k] is None})

    problems: list[str] = []
    with suppress(Refusal):  # the view will meet the same refusal, and show it
        renamed = _follow_logarithms(state)
        _reset_followers(state, renamed, but={*given, *renamed})
        # A column that leaves with its step was removed on purpose.
        problems += _drop_unknown_columns(state, given if "steps" in old else state.settings)
        state.set(state.stages.call("giving_way", named=named))
        _make_first_choices(state)
        problems += _leave_closed_view(state, named)
        problems += _keep_to_menus(state, named)
        state.set(state.stages.call("in_step", named=named))
        _keep_to_menus(state, named=())
        _lower_to_ceilings(state, named)
        apply_brush(state)
    return problems + list(state.stages.call("conflicts", named=named))


def _swap(state: LabState, old: Mapping[str, Any], named: Collection[str]) -> list[str]:
    """Give a setting's old value to its partner, if it has taken the partner's. Return those."""
    swapped = []
    for name, value in old.items():
        partner = state.settings[name].swaps
        if partner and partner not in named and state.values[partner] == state.values[name]:
            state.set({partner: value})
            swapped.append(partner)
    return swapped


def _reset_followers(state: LabState, leaders: set[str], but: Collection[str]) -> None:
    state.set(
        {
            name: setting.default
            for name, setting in state.settings.items()
            if name not in but and leaders.intersection(setting.follows)
        }
    )


def _is_reshaped(state: LabState, old: Mapping[str, Any]) -> bool:
    """Return whether a step that reshapes the table has come or gone."""
    both = (old["steps"], state.values["steps"]) if "steps" in old else ((), ())
    before, after = ([step for step in parse_steps(each or ()) if step.reshapes] for each in both)
    return before != after


def _forget_row_numbers(state: LabState, old: Mapping[str, Any], given: Collection[str]) -> None:
    """Drop the steps and the settings whose row numbers may stand for other rows now."""
    if "steps" not in given and old.keys() & {*state.settings["without"].follows}:
        kept = (
            step.text for step in parse_steps(state.values["steps"] or ()) if not step.names_rows
        )
        state.set({"steps": tuple(kept) or None})
    is_prepared_anew = old.keys() & {"steps", *_BEFORE_THE_STEPS}
    if is_prepared_anew and _reshaping({**state.values, **old}) != _reshaping(state.values):
        sets = (name for name, each in state.settings.items() if isinstance(each, Selection))
        state.set({name: None for name in sets if name not in given})


def _reshaping(values: Mapping[str, Any]) -> object:
    """Return all the preparation up to the last reshaping, since that numbers the rows anew."""
    steps = parse_steps(values["steps"] or ())
    while steps and not steps[-1].reshapes:
        steps.pop()
    return steps and [steps, *(values[name] for name in _BEFORE_THE_STEPS)]


def _imply(state: LabState, named: Collection[str]) -> None:
    for name in named:
        if state.values[name] is not None:
            state.set({k: v for k, v in state.settings[name].implies.items() if k not in named})


def _chosen_columns(state: LabState) -> dict[str, tuple[OfColumns[Any], Any]]:
    return {
        name: (setting, state.values[name])
        for name, setting in state.settings.items()
        if isinstance(setting, OfColumns) and state.values[name]
    }


def _follow_logarithms(state: LabState) -> set[str]:
    """Keep a column chosen when its logarithm is taken or undone. Return the changed settings."""
    present, renamed = state.source.table.present_name, {}
    for name, (_, old) in _chosen_columns(state).items():
        if (new := present(old) if isinstance(old, str) else tuple(map(present, old))) != old:
            renamed[name] = new
    state.set(renamed)
    return set(renamed)


def _drop_unknown_columns(state: LabState, reported: Collection[str]) -> list[str]:
    table, problems = state.source.table, []
    for name, (setting, value) in _chosen_columns(state).items():
        wanted, known = [value] if isinstance(value, str) else value, setting.offered(table)
        if unknown := [column for column in wanted if column not in known]:
            problems += [str(setting.refusal(table, unknown[0]))] if name in reported else []
            state.set({name: tuple(c for c in wanted if c not in unknown) or None})
    return problems


def _make_first_choices(state: LabState) -> None:
    """The settings choose in the order of their declaration, so a later one can read an earlier."""
    for name, setting in state.of_this_view().items():
        if setting.first and state.values[name] is None:
            state.set({name: state.stages.ask(setting.first)})


def _leave_closed_view(state: LabState, named: Collection[str]) -> list[str]:
    if not (need := state.closed_views().get(state.values.get("show", ""))):
        return []
    closed = state.closed_views()
    state.set({"show": next(view for view in state.definition.views if view not in closed)})
    _make_first_choices(state)
    return [need] if "show" in named else []


def _keep_to_menus(state: LabState, named: Collection[str]) -> list[str]:
    picks = {name: s for name, s in state.of_this_view().items() if isinstance(s, Pick)}
    problems = []
    for name, setting in picks.items():
        if (value := state.values[name]) in (options := state.stages.ask(setting.menu)):
            continue
        if name in named and value is not None:
            problems.append(f"{name} must be one of {quoted(*options)}, not {quoted(value)}.")
        taken = state.values.get(setting.swaps)
        state.set({name: next((option for option in options if option != taken), None)})
    return problems


def ceilings(state: LabState) -> dict[str, int]:
    """Return the most that the present data allow of each count."""
    found = {
        name: state.stages.ask(setting.ceiling)
        for name, setting in state.of_this_view().items()
        if setting.ceiling
    }
    return {name: most for name, most in found.items() if most is not None}


def _lower_to_ceilings(state: LabState, named: Collection[str]) -> None:
    for name, most in ceilings(state).items():
        value = state.values[name]
        if name not in named and isinstance(value, int) and value > most:
            state.lowered[name] = value
            is_taken = most > 1 and state.values.get(state.settings[name].swaps) == most
            state.set({name: most - 1 if is_taken else most})
