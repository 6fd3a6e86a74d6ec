import pytest

from tests.collection.homes import Laptop


@pytest.fixture
def ours(cli):
    return Laptop(cli, "ours")


@pytest.fixture
def theirs(cli):
    return Laptop(cli, "theirs")
