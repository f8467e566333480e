"""What is wrong with a graph that loads: names that a character lacks, and parts that can never play."""

from swordplay.anim.compile.compiled_graph import CompiledGraph
from swordplay.anim.compile.routes import Router
from swordplay.anim.graph.declarations import Faults
from swordplay.anim.graph.graph import Graph
from swordplay.anim.graph.resolve import Outline
from swordplay.anim.graph.validate import references
from swordplay.anim.rig import Rig
from swordplay.config.document import ConfigError


def graph_faults(graph: Graph, rig: Rig | None = None) -> list[str]:
    """One message for each fault, with its file and line. Clips, joints and masks need a `rig`."""
    outline, faults = graph.outline, Faults()
    router = Router(outline)
    _find_unreachable_states(outline, router, faults)
    _find_hidden_requests(outline, router, faults)
    _find_unused_blocks(outline, faults)
    try:
        if rig is not None:
            CompiledGraph(graph, rig)
    except ConfigError as error:
        return error.messages + faults.messages()
    return faults.messages()


def _find_unreachable_states(outline: Outline, router: Router, faults: Faults) -> None:
    goals = {goal.number: goal for links in router.goals.values() for goal in links}
    ends = {goal.source for goal in goals.values() if not goal.rule.direct}
    leads_on = _leaves_that_lead_to(ends, outline, router)
    usable = {link.number for link in outline.links if link.leaf in leads_on and not link.rule.direct}
    usable |= {link.number for link in outline.links if link.automatic} | set(goals)
    reached: set[str] = set()
    waiting = [outline.entered(outline.branches[0])]
    while waiting:
        leaf = waiting.pop()
        for name in set(outline.lineage(outline.leaves[leaf])) - reached:
            reached.add(name)
            waiting += [outline.entered(top) for top in outline.branches[1:] if outline.parents[top] == name]
            waiting += [
                link.leaf for link in router.exits[leaf] if link.source == name and link.number in usable
            ]
    for name, parent in outline.parents.items():
        if name not in reached and parent in reached:
            faults.add(outline.states.places[name], "this state is unreachable; add a transition to it")


def _leaves_that_lead_to(states: set[str], outline: Outline, router: Router) -> set[int]:
    found = {index for index, leaf in enumerate(outline.leaves) if states.intersection(outline.lineage(leaf))}
    nexts = [{link.leaf for link in exits if not link.rule.direct} for exits in router.exits]
    while more := {leaf for leaf, targets in enumerate(nexts) if leaf not in found and targets & found}:
        found |= more
    return found


def _find_hidden_requests(outline: Outline, router: Router, faults: Faults) -> None:
    """An extension may well hide a transition that it inherits. Within one file it is a mistake."""
    for link in outline.links:
        if link.rule.request is not None:
            goal = next(each for each in router.goals_of(link.rule.request) if each.branch == link.branch)
            if goal is not link and goal.place.document is link.place.document:
                why = f"the transition from {goal.source!r} to {goal.target!r} always answers this first"
                faults.add(
                    link.place.at("request"), f"{why}; use one transition, from a parent of both sources"
                )


def _find_unused_blocks(outline: Outline, faults: Faults) -> None:
    used: set[str | None] = set()
    waiting = [state.play for state in outline.states.values() if state.play is not None]
    while waiting:
        for name in {outline.blocks.spelling(name) for name in references(waiting.pop())} - used:
            used.add(name)
            waiting.append(outline.blocks.part(name or ""))
    for name, place in outline.blocks.places.items():
        if name not in used and place.document is outline.document:
            faults.add(place, "no state plays this block")
