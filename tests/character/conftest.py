import pytest

from swordplay import load_character


@pytest.fixture(scope="session")
def knight(samples):
    return load_character(samples / "characters/Knight.glb")
