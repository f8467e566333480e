"""What a request returns, and the words for why one was refused."""

from dataclasses import dataclass

from swordplay.anim.graph.resolve import ResolvedTransition
from swordplay.anim.runtime.batch import Batch
from swordplay.core import names


@dataclass(frozen=True)
class Answer:
    """True if a request was accepted. Otherwise `reason` says why not."""

    reason: str = ""
    waiting: bool = False  # a persistent request that will be tried again

    def __bool__(self) -> bool:
        return not self.reason


ACCEPTED = Answer()


def refusal(batch: Batch, row: int, name: str, persistent: bool) -> Answer:
    graph = batch.compiled.resolved
    if not (goals := [graph.transitions[each.number] for each in batch.requests.goals_of(name)]):
        return Answer(names.unknown("request", name, graph.requests))
    return Answer("; ".join(_reason(batch, row, goal) for goal in reversed(goals)), persistent)


def _reason(batch: Batch, row: int, goal: ResolvedTransition) -> str:
    graph, request = batch.compiled.resolved, goal.rule.request
    if (leaf := batch.machine.leaf(row, goal.branch)) < 0:
        top = graph.branches[goal.branch]
        return f"{request!r} is answered by {top!r}, which runs only in {graph.parents[top]!r}"
    if not (route := batch.compiled.router.route(leaf, goal.number)):
        return f"no route from {graph.leaves[leaf]!r} to {goal.source!r}, where {request!r} starts"
    closed = batch.requests.closed(row, goal.branch, batch.machine.now)
    step = graph.transitions[next(number for number in reversed(route) if number in closed)]
    return f"the way from {step.source!r} to {step.target!r} needs `{step.rule.when}`, which is false"
