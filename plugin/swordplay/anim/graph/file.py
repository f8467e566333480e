"""Reading graph files."""

from functools import lru_cache
from pathlib import Path

from swordplay.anim.graph.graph import Graph
from swordplay.anim.rig import Rig
from swordplay.config import document as config
from swordplay.core import files, names
from swordplay.core.errors import SwordplayError

SUFFIX = ".graph.toml"
MAX_EXTENSIONS = 32


def load_graph(file_or_name: files.File) -> Graph:
    """A graph file, or a built-in graph: `biped` or `creature`."""
    return _load(_locate(file_or_name, Path()), ())


def default_graph(rig: Rig) -> Graph:
    return load_graph("biped" if rig.biped else "creature")


def _load(path: Path, extending: tuple[Path, ...]) -> Graph:
    document = config.read(path)
    other = document.data.get(_extends_key(document))
    base = None if other is None else _base(document, other, (*extending, path.resolve()))
    return _build(path, document.text, base)


@lru_cache(maxsize=8)
def _build(path: Path, text: str, base: Graph | None) -> Graph:
    """A graph never changes, so worlds can share one for as long as its files read the same."""
    document = config.parse(text, path)
    document.data.pop(_extends_key(document), None)
    return Graph.from_document(document, base)


def _extends_key(document: config.Document) -> str:
    return names.find("extends", document.data) or "extends"


def _base(document: config.Document, name: object, extending: tuple[Path, ...]) -> Graph:
    try:
        if not isinstance(name, str):
            raise SwordplayError(f"must name a built-in graph or a file, not {name!r:.60}")
        path = _locate(name.replace("\\", "/"), Path(document.origin).parent)
        if path.resolve() in extending or len(extending) > MAX_EXTENSIONS:
            raise SwordplayError(f"{path.name} extends itself, or over {MAX_EXTENSIONS} other files")
    except SwordplayError as error:
        document.refuse([(("extends",), str(error))])
    return _load(path, extending)


def _locate(file_or_name: files.File, folder: Path) -> Path:
    if not isinstance(file_or_name, str):
        return files.locate(file_or_name)
    if any(mark in file_or_name for mark in "./\\"):
        return files.locate(folder / file_or_name)
    built_in = files.built_in("anims", SUFFIX)
    if name := names.find(file_or_name, built_in):
        return built_in[name]
    raise SwordplayError(names.unknown("built-in graph", file_or_name, built_in))
