"""What a saved game keeps of a fighter's graph for later releases, whose exact state may differ."""

from pydantic import BaseModel, FiniteFloat

from swordplay.anim.runtime.instance import GraphInstance


class SavedState(BaseModel):
    """An active state that has no active child."""

    name: str = ""
    phases: list[FiniteFloat] = []  # how many passes each of its clips has played


class SavedAnimation(BaseModel):
    parameters: dict[str, float] = {}
    states: list[SavedState] = []  # the main branch's first
    persistent_requests: list[str] = []
    foot_ik: bool = True


def describe(instance: GraphInstance) -> SavedAnimation:
    """A cross-fade counts as finished, and a route as the request that it answers."""
    batch, row = instance.batch, instance.live_row()
    graph, machine = batch.graph.resolved, batch.machine
    states, goals = [], [goal for (waiter, _), goal in batch.waiting.items() if waiter == row]
    for branch in range(len(graph.branches)):
        if (leaf := machine.leaf(row, branch)) >= 0:
            states.append(SavedState(name=graph.leaves[leaf], phases=machine.phases(row, branch)))
            goals.append(machine.goal(row, branch))
    requests = [graph.transitions[goal].rule.request for goal in goals if goal >= 0]
    return SavedAnimation(
        parameters=dict(instance.parameters),
        states=states,
        persistent_requests=list(dict.fromkeys(filter(None, requests))),
        foot_ik=bool(batch.goals.foot_ik[batch.slots[row]]),
    )


def apply(saved: SavedAnimation, instance: GraphInstance) -> None:
    """Whatever the graph no longer has is left out."""
    batch, row = instance.batch, instance.live_row()
    graph = batch.graph.resolved
    for name, value in saved.parameters.items():
        if name in instance.parameters:
            instance.parameters[name] = value
    for state in saved.states:
        if state.name in graph.leaves:
            batch.machine.jump_to(
                row, graph.branch_of(state.name), graph.leaves.index(state.name), state.phases
            )
    batch.drop_events(row)
    batch.goals.foot_ik[batch.slots[row]] = saved.foot_ik
    for name in saved.persistent_requests:
        instance.request(name, persistent=True)
