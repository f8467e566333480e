"""An animation graph: checked once, and shared by any number of characters."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from pathlib import Path

from swordplay.anim.graph import schema
from swordplay.anim.graph.blocks import Block, Expression
from swordplay.anim.graph.declarations import Faults
from swordplay.anim.graph.resolve import ResolvedGraph
from swordplay.anim.graph.states import Contents, Mask, State, Transition
from swordplay.anim.graph.validate import Validator
from swordplay.config.document import Document
from swordplay.core.errors import SwordplayError


class Graph:
    """States, transitions and all that they name. Every fault is raised at once, as a `SwordplayError`.

    It starts in the first state under the root. With `extends`, it adds to another graph: a part
    with the same name replaces the other's, and its transitions come before the other's.
    """

    def __init__(
        self,
        states: Mapping[str, State] | None = None,
        transitions: Sequence[Transition] = (),
        *,
        parameters: Mapping[str, float | bool] | None = None,
        formulas: Mapping[str, Expression] | None = None,
        blocks: Mapping[str, Block] | None = None,
        masks: Mapping[str, Mask] | None = None,
        extends: Graph | None = None,
    ) -> None:
        named = {"states": states, "parameters": parameters, "formulas": formulas, "blocks": blocks}
        given = {key: value for key, value in (named | {"masks": masks}).items() if value is not None}
        if not isinstance(extends, Graph | None):
            raise SwordplayError(f'extends must be a Graph, such as load_graph("biped"), not {extends!r:.60}')
        self._read(Document("the graph", given | {"transitions": transitions}), extends)

    @classmethod
    def from_document(cls, document: Document, extends: Graph | None) -> Graph:
        """The graph that a parsed file declares."""
        graph = cls.__new__(cls)
        cls._read(graph, document, extends)
        return graph

    def _read(self, document: Document, extends: Graph | None) -> None:
        contents, faults = schema.validate(Contents, document), Faults()
        base = extends.resolved if extends else None
        self.resolved: ResolvedGraph = ResolvedGraph(contents, document, base, faults)
        self.validator = Validator(self.resolved, faults)
        faults.refuse()
        own = (document.origin,) if isinstance(document.origin, Path) else ()
        self.files: tuple[Path, ...] = (*own, *(extends.files if extends else ()))

    def __repr__(self) -> str:
        return f"<Graph of {len(self.resolved.states) - 1} states>"

    @property
    def requests(self) -> list[str]:
        """The names that it answers to."""
        return self.resolved.requests
