from functools import cache

import pytest

from swordplay import load_character


@pytest.fixture(scope="session")
def sample(samples):
    """A sample character by its file's name, or a built-in. Each is loaded once."""
    return cache(lambda name: load_character(next(samples.glob(f"*/{name}.*"), name)))


@pytest.fixture(scope="session")
def knight(sample):
    return sample("Knight")
