"""The animation graph with no world: add a spell to the built-in graph, and cast it on the run."""

import swordplay
from swordplay.anim import Clip, Graph, State, Transition, load_graph

graph = Graph(
    extends=load_graph("biped"),
    states={
        "magic": State(detached=True, mask="upper"),
        "at-ease": State(parent="magic"),
        "casting": State(parent="magic", play=Clip("thrown-shoot", loop=False)),
    },
    transitions=[
        Transition("at-ease", "casting", request="cast", fade=0.1),
        Transition("casting", "at-ease", when="ended", fade=0.2),
    ],
)

wizard = swordplay.Animator("soldier", graph)  # in a game: wizard.node.reparent_to(base.render)
wizard.parameters["forward"] = 4.5
wizard.request("cast")
for _ in range(120):
    for event in wizard.update(1 / 60):
        if event.kind == "marker" and event.name.endswith("release"):
            print(f"A fireball leaves the hand at {event.time:.2f} s, in the states {list(wizard.states)}")
print(wizard.request("cats").reason)
