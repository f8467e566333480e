"""The base of the built-in behaviours."""

from dataclasses import dataclass
from typing import Protocol

from swordplay.ai.agent_kernel import Agent
from swordplay.ai.behaviour import Behaviour


class _HasAgent(Protocol):
    agent: Agent


class Controlled(Protocol):
    """A `Fighter`, as far as a built-in behaviour knows it."""

    components: _HasAgent


@dataclass(frozen=True)
class BuiltIn(Behaviour):
    """It keeps its state in the fighter's `Agent`, so one instance serves every fighter."""
