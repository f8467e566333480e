"""What is wrong with a graph that loads: names that a character lacks, and parts that can never play."""

from swordplay.anim.compile.compiled_graph import CompiledGraph
from swordplay.anim.compile.routes import Router
from swordplay.anim.graph.declarations import Faults
from swordplay.anim.graph.graph import Graph
from swordplay.anim.graph.resolve import ResolvedGraph
from swordplay.anim.graph.validate import references
from swordplay.anim.rig import Rig
from swordplay.config.document import ConfigError
from swordplay.core import names


def graph_faults(graph: Graph, rig: Rig | None = None) -> list[str]:
    """One message for each fault, with its file and line. Clips, joints and masks need a `rig`."""
    resolved, faults = graph.resolved, Faults()
    router = Router(resolved)
    _find_unreachable_states(resolved, router, faults)
    _find_hidden_requests(resolved, router, faults)
    _find_unused_blocks(resolved, faults)
    try:
        if rig is not None:
            CompiledGraph(graph, rig)
    except ConfigError as error:
        return error.messages + faults.messages()
    return faults.messages()


def _find_unreachable_states(resolved: ResolvedGraph, router: Router, faults: Faults) -> None:
    goals = {goal.number: goal for transitions in router.goals.values() for goal in transitions}
    ends = {goal.source for goal in goals.values() if not goal.rule.direct}
    leads_on = _leaves_that_lead_to(ends, resolved, router)
    usable = {
        transition.number
        for transition in resolved.transitions
        if transition.leaf in leads_on and not transition.rule.direct
    }
    usable |= {transition.number for transition in resolved.transitions if transition.automatic} | set(goals)
    reached: set[str] = set()
    waiting = [resolved.entered(resolved.branches[0])]
    while waiting:
        leaf = waiting.pop()
        for name in set(resolved.lineage(resolved.leaves[leaf])) - reached:
            reached.add(name)
            waiting += [
                resolved.entered(top) for top in resolved.branches[1:] if resolved.parents[top] == name
            ]
            waiting += [
                transition.leaf
                for transition in router.exits[leaf]
                if transition.source == name and transition.number in usable
            ]
    for name, parent in resolved.parents.items():
        is_own = resolved.states.places[name].document is resolved.document
        if is_own and name not in reached and parent in reached:
            faults.add(resolved.states.places[name], "this state is unreachable; add a transition to it")


def _leaves_that_lead_to(states: set[str], resolved: ResolvedGraph, router: Router) -> set[int]:
    found = {
        index for index, leaf in enumerate(resolved.leaves) if states.intersection(resolved.lineage(leaf))
    }
    nexts = [
        {transition.leaf for transition in exits if not transition.rule.direct} for exits in router.exits
    ]
    while more := {leaf for leaf, targets in enumerate(nexts) if leaf not in found and targets & found}:
        found |= more
    return found


def _find_hidden_requests(resolved: ResolvedGraph, router: Router, faults: Faults) -> None:
    """An extension may well hide a transition that it inherits. Within one file it is a mistake."""
    for transition in resolved.transitions:
        if transition.rule.request is not None:
            goals = router.goals[names.fold(transition.rule.request)]
            goal = next(each for each in goals if each.branch == transition.branch)
            if goal is not transition and goal.place.document is transition.place.document:
                why = f"the transition from {goal.source!r} to {goal.target!r} always answers this first"
                faults.add(
                    transition.place.at("request"),
                    f"{why}; use one transition, from a parent of both sources",
                )


def _find_unused_blocks(resolved: ResolvedGraph, faults: Faults) -> None:
    used: set[str | None] = set()
    waiting = [state.play for state in resolved.states.values() if state.play is not None]
    while waiting:
        for name in {resolved.blocks.spelling(name) for name in references(waiting.pop())} - used:
            used.add(name)
            waiting.append(resolved.blocks.part(name or ""))
    for name, place in resolved.blocks.places.items():
        if name not in used and place.document is resolved.document:
            faults.add(place, "no state plays this block")
