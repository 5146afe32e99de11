"""What a type checker cannot see: that the stages of every view fit together."""

import types
import typing
from collections import abc
from graphlib import TopologicalSorter

import pytest

from helpers.labs import in_each_view, opened
from smoothlab.dashboard.core.graph import Stage
from smoothlab.dashboard.labs import LABS

pytestmark = pytest.mark.parametrize("key", LABS)

ASKED_FOR = {"view", "rows", "results", "notices", "methods", "exports", "row_values", "picked"}
ASKED_FOR |= {"row_numbers", "requirement", "along_with", "giving_way", "in_step", "conflicts"}
ASKED_FOR |= {"kept_when_pinned", "against_pinned", "exported_row_values", "brush_axes"}
RULES = ("first", "when", "dormant", "slider", "ceiling", "menu", "example", "shown", "editor")
GIVEN = {"table", "settings", "moved", "named", "pinned"}


def reachable(definition, view):
    """Every stage that the page could ask for in this view, whatever its switches choose."""
    graph, found = definition.graph(view), {}
    waiting = [graph.stages[name] for name in ASKED_FOR & graph.stages.keys()]
    for setting in definition.settings_in(view).values():
        rules = (getattr(setting, name, None) for name in RULES)
        waiting += [graph.stage_for(rule) for rule in rules if rule]
    waiting += [
        Stage("requirement", v.requirement) for v in definition.views.values() if v.requirement
    ]
    while waiting:
        if (stage := waiting.pop()).function not in found:
            found[stage.function] = stage
            waiting += filter(None, (graph.input_of(stage, name) for name in stage.inputs))
            waiting += graph.variants(stage) if stage.is_switch else []
    return found.values()


def outcomes(graph, stage):
    if not stage.is_switch:
        return [stage]
    return [found for variant in graph.variants(stage) for found in outcomes(graph, variant)]


def fits(given, wanted):
    """Whether the classes agree. A switch or a guard may rule out some kinds of a union."""

    def classes(hint):
        if typing.get_origin(hint) in (typing.Union, types.UnionType):
            return [each for part in typing.get_args(hint) for each in classes(part)]
        hint = getattr(hint, "__value__", hint)
        origin = typing.get_origin(hint) or hint
        origin = getattr(origin, "__value__", origin)
        origin = typing.get_origin(origin) or origin
        return [origin if isinstance(origin, type) and origin is not typing.Any else object]

    def related(one, other):
        if getattr(one, "_is_protocol", False) or getattr(other, "_is_protocol", False):
            return True
        numbers = {one, other} <= {int, float} or abc.Callable in (one, other)
        return numbers or issubclass(one, other) or issubclass(other, one)

    return any(related(one, other) for one in classes(given) for other in classes(wanted))


def test_every_parameter_names_a_setting_or_a_stage_of_its_type(key):
    definition = LABS[key].definition
    for view in definition.views:
        graph = definition.graph(view)
        known = {*GIVEN, *definition.settings_in(view)}
        for stage in reachable(definition, view):
            hints = typing.get_type_hints(stage.function)
            for name in stage.inputs:
                where = f"{name} in {stage.function.__module__}.{stage.function.__name__} ({view})"
                source = graph.input_of(stage, name)
                assert source or name in known, where
                for each in outcomes(graph, source) if source and name in hints else ():
                    given = typing.get_type_hints(each.function)["return"]
                    assert given is type(None) or fits(given, hints[name]), where


def test_every_public_function_of_a_labs_own_modules_is_used_as_a_stage(key):
    """A helper that looked like a stage could replace one by accident."""
    definition = LABS[key].definition
    graphs = [definition.graph(view) for view in definition.views]
    used = {stage.function for view in definition.views for stage in reachable(definition, view)}
    functions = {stage.function for graph in graphs for stage in graph.stages.values()}
    assert [f for f in functions - used if ".labs." in f.__module__] == []


def test_no_stage_depends_on_itself_whatever_the_switches_choose(key):
    definition = LABS[key].definition
    for view in definition.views:
        graph, needs = definition.graph(view), {}
        for stage in reachable(definition, view):
            sources = [graph.input_of(stage, name) for name in stage.inputs]
            sources += graph.variants(stage) if stage.is_switch else []
            needs[stage.function] = {source.function for source in sources if source}
        assert len(list(TopologicalSorter(needs).static_order())) == len(needs)


def test_no_stage_depends_on_the_name_of_the_view(key):
    for lab in in_each_view(opened(key)):
        roots = ["view", "results", "notices", "methods", "exports", "exported_row_values"]
        assert "show" not in lab.evaluator.settings_behind(roots)
