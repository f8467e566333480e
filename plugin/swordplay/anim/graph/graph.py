"""An animation graph: checked once, and shared by any number of characters."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from swordplay.anim.graph.blocks import Block, Expression
from swordplay.anim.graph.conform import conform
from swordplay.anim.graph.resolve import Outline
from swordplay.anim.graph.states import Mask, State, Transition
from swordplay.config.document import Document
from swordplay.core.errors import SwordplayError


@dataclass(frozen=True)
class Contents:
    """What one file or one call declares."""

    states: Mapping[str, State] = field(default_factory=dict)
    transitions: Sequence[Transition] = ()
    parameters: Mapping[str, float | bool] = field(default_factory=dict)
    formulas: Mapping[str, Expression] = field(default_factory=dict)
    blocks: Mapping[str, Block] = field(default_factory=dict)
    masks: Mapping[str, Mask] = field(default_factory=dict)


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
    def _from_document(cls, document: Document, extends: Graph | None) -> Graph:
        graph = cls.__new__(cls)
        graph._read(document, extends)
        return graph

    def _read(self, document: Document, extends: Graph | None) -> None:
        contents = conform(Contents, document)
        self.outline: Outline = Outline(contents, document, extends.outline if extends else None)
        own = (document.origin,) if isinstance(document.origin, Path) else ()
        self.files: tuple[Path, ...] = (*own, *(extends.files if extends else ()))

    def __repr__(self) -> str:
        return f"<Graph of {len(self.outline.states) - 1} states>"

    @property
    def requests(self) -> list[str]:
        """The names that it answers to."""
        return list(dict.fromkeys(link.rule.request for link in self.outline.links if link.rule.request))
