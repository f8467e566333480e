"""Attacks, draws and sheathes, played on a clip's markers."""
