"""Fails if the modules of swordplay import each other in a circle, under `TYPE_CHECKING` too."""

import sys
from graphlib import CycleError, TopologicalSorter

import grimp


def circles(imports):
    """Each circle that is found, as a list of modules. `imports` maps a module to those that it imports."""
    imports = {module: set(imported) for module, imported in imports.items()}
    while True:
        try:
            TopologicalSorter(imports).prepare()
        except CycleError as error:
            circle = error.args[1][::-1]
            imports[circle[0]].remove(circle[1])
            yield circle
        else:
            return


def main():
    graph = grimp.build_graph("swordplay", cache_dir=None)
    found = list(
        circles({module: graph.find_modules_directly_imported_by(module) for module in graph.modules})
    )
    for circle in found:
        print("import circle:", " -> ".join(module.removeprefix("swordplay.") for module in circle))
    return bool(found)


if __name__ == "__main__":
    sys.exit(main())
