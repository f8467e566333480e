"""A graph's states and transitions as a Mermaid or a DOT diagram."""

from collections.abc import Iterator

from swordplay.anim.graph.graph import Graph
from swordplay.anim.graph.resolve import ResolvedGraph, ResolvedTransition
from swordplay.anim.graph.states import ROOT

_MERMAID_ESCAPES = str.maketrans({mark: f"#{ord(mark)};" for mark in '"#&<>`\n'})
_DOT_ESCAPES = str.maketrans({'"': '\\"', "\\": "\\\\", "\n": " "})


def mermaid(graph: Graph) -> str:
    """Parents are boxes. An arrow ends at the leaf that it enters; a dashed one is automatic."""
    resolved = graph.resolved
    lines = ["flowchart LR", *_mermaid_states(resolved, ROOT, 1)]
    for transition in resolved.transitions:
        arrow, label = (
            "-.->" if transition.automatic else "-->",
            _label(transition).translate(_MERMAID_ESCAPES),
        )
        text = f'|"{label}"|' if label else ""
        source, target = _id(resolved, transition.source), _id(resolved, resolved.leaves[transition.leaf])
        lines.append(f"    {source} {arrow}{text} {target}")
    return "\n".join(lines) + "\n"


def dot(graph: Graph) -> str:
    resolved = graph.resolved
    lines = ["digraph {", "    rankdir=LR", "    node [shape=box style=rounded]"]
    lines += _dot_states(resolved, ROOT, 1)
    for transition in resolved.transitions:
        label, style = (
            _label(transition).translate(_DOT_ESCAPES),
            "dashed" if transition.automatic else "solid",
        )
        ends = f"{_id(resolved, transition.source)} -> {_id(resolved, resolved.leaves[transition.leaf])}"
        lines.append(f'    {ends} [label="{label}" style={style}]')
    return "\n".join([*lines, "}"]) + "\n"


def _mermaid_states(resolved: ResolvedGraph, name: str, depth: int) -> Iterator[str]:
    """Mermaid cannot draw an arrow from a box to its own child, so such a box gets a node for "any"."""
    indent, title = "    " * depth, _title(resolved, name).translate(_MERMAID_ESCAPES)
    if not resolved.children[name]:
        yield f'{indent}{_id(resolved, name)}("{title}")'
        return
    own = title if name in resolved.leaves else "any"
    as_node = name == ROOT or name in resolved.leaves or _leads_to_its_own(resolved, name)
    if name != ROOT:
        yield f'{indent}subgraph {_id(resolved, name)}{"_" if as_node else ""} ["{title}"]'
    if as_node and _is_drawn(resolved, name):
        yield f'{indent}{"    " * (name != ROOT)}{_id(resolved, name)}(("{own}"))'
    for child in resolved.children[name]:
        yield from _mermaid_states(resolved, child, depth + (name != ROOT))
    if name != ROOT:
        yield f"{indent}end"


def _dot_states(resolved: ResolvedGraph, name: str, depth: int) -> Iterator[str]:
    indent, title = "    " * depth, _title(resolved, name).translate(_DOT_ESCAPES)
    if not resolved.children[name]:
        yield f'{indent}{_id(resolved, name)} [label="{title}"]'
        return
    yield f'{indent}subgraph cluster_{_id(resolved, name)} {{ label="{title}" style=rounded'
    if _is_drawn(resolved, name):
        own = title if name in resolved.leaves else "any"
        yield f'{indent}    {_id(resolved, name)} [label="{own}" shape=circle]'
    for child in resolved.children[name]:
        yield from _dot_states(resolved, child, depth + 1)
    yield f"{indent}}}"


def _is_drawn(resolved: ResolvedGraph, parent: str) -> bool:
    return parent in resolved.leaves or any(
        transition.source == parent for transition in resolved.transitions
    )


def _leads_to_its_own(resolved: ResolvedGraph, name: str) -> bool:
    return any(
        transition.source == name and name in resolved.lineage(transition.target)
        for transition in resolved.transitions
    )


def _id(resolved: ResolvedGraph, name: str) -> str:
    return f"s{list(resolved.states).index(name)}"


def _title(resolved: ResolvedGraph, name: str) -> str:
    return f"{name} (detached)" if resolved.states[name].detached else name


def _label(transition: ResolvedTransition) -> str:
    rule = transition.rule
    parts = [rule.request, rule.when and f"when {rule.when}", rule.weight != 1 and f"weight {rule.weight:g}"]
    return ", ".join(part for part in parts if isinstance(part, str))
