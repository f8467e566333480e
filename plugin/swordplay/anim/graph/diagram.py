"""A graph's states and transitions as a Mermaid or a DOT diagram."""

from collections.abc import Iterator

from swordplay.anim.graph.graph import Graph
from swordplay.anim.graph.resolve import Link, Outline
from swordplay.anim.graph.states import ROOT

_MERMAID_ESCAPES = str.maketrans({mark: f"#{ord(mark)};" for mark in '"#&<>`\n'})
_DOT_ESCAPES = str.maketrans({'"': '\\"', "\\": "\\\\", "\n": " "})


def mermaid(graph: Graph) -> str:
    """Parents are boxes. An arrow ends at the leaf that it enters; a dashed one is automatic."""
    outline = graph.outline
    lines = ["flowchart LR", *_mermaid_states(outline, ROOT, 1)]
    for link in outline.links:
        arrow, label = "-.->" if link.automatic else "-->", _label(link).translate(_MERMAID_ESCAPES)
        text = f'|"{label}"|' if label else ""
        lines.append(
            f"    {_id(outline, link.source)} {arrow}{text} {_id(outline, outline.leaves[link.leaf])}"
        )
    return "\n".join(lines) + "\n"


def dot(graph: Graph) -> str:
    outline = graph.outline
    lines = ["digraph {", "    rankdir=LR", "    node [shape=box style=rounded]"]
    lines += _dot_states(outline, ROOT, 1)
    for link in outline.links:
        label, style = _label(link).translate(_DOT_ESCAPES), "dashed" if link.automatic else "solid"
        ends = f"{_id(outline, link.source)} -> {_id(outline, outline.leaves[link.leaf])}"
        lines.append(f'    {ends} [label="{label}" style={style}]')
    return "\n".join([*lines, "}"]) + "\n"


def _mermaid_states(outline: Outline, name: str, depth: int) -> Iterator[str]:
    """Mermaid cannot draw an arrow from a box to its own child, so such a box gets a node for "any"."""
    indent, title = "    " * depth, _title(outline, name).translate(_MERMAID_ESCAPES)
    if not outline.children[name]:
        yield f'{indent}{_id(outline, name)}("{title}")'
        return
    own = title if name in outline.leaves else "any"
    as_node = name == ROOT or name in outline.leaves or _links_to_its_own(outline, name)
    if name != ROOT:
        yield f'{indent}subgraph {_id(outline, name)}{"_" if as_node else ""} ["{title}"]'
    if as_node and _is_drawn(outline, name):
        yield f'{indent}{"    " * (name != ROOT)}{_id(outline, name)}(("{own}"))'
    for child in outline.children[name]:
        yield from _mermaid_states(outline, child, depth + (name != ROOT))
    if name != ROOT:
        yield f"{indent}end"


def _dot_states(outline: Outline, name: str, depth: int) -> Iterator[str]:
    indent, title = "    " * depth, _title(outline, name).translate(_DOT_ESCAPES)
    if not outline.children[name]:
        yield f'{indent}{_id(outline, name)} [label="{title}"]'
        return
    yield f'{indent}subgraph cluster_{_id(outline, name)} {{ label="{title}" style=rounded'
    if _is_drawn(outline, name):
        own = title if name in outline.leaves else "any"
        yield f'{indent}    {_id(outline, name)} [label="{own}" shape=circle]'
    for child in outline.children[name]:
        yield from _dot_states(outline, child, depth + 1)
    yield f"{indent}}}"


def _is_drawn(outline: Outline, parent: str) -> bool:
    return parent in outline.leaves or any(link.source == parent for link in outline.links)


def _links_to_its_own(outline: Outline, name: str) -> bool:
    return any(link.source == name and name in outline.lineage(link.target) for link in outline.links)


def _id(outline: Outline, name: str) -> str:
    return f"s{list(outline.states).index(name)}"


def _title(outline: Outline, name: str) -> str:
    return f"{name} (detached)" if outline.states[name].detached else name


def _label(link: Link) -> str:
    rule = link.rule
    parts = [rule.request, rule.when and f"when {rule.when}", rule.weight != 1 and f"weight {rule.weight:g}"]
    return ", ".join(part for part in parts if isinstance(part, str))
