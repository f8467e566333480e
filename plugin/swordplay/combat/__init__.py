"""Attacks, abilities, damage and effects.

From the bottom up: `tuning` is the numbers, `context` is what a world's combatants share, and the parts
of a combatant (`status`, `equipment`, the controller) make a `Participant`. `damage`, `effects` and the
kinds of attack act on participants, and `Caster` and `Combatant` add the orders that start them.
"""
