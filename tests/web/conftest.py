import pytest

from tests.support.web import serving_the_table


@pytest.fixture
def site(club):
    """A club with a web table."""
    with serving_the_table(club):
        yield club


@pytest.fixture
def pair(site):
    return site.start("ann", "bob", hands=["3 4 4 7 7 6 5", "5 6 7 6 5 7 4"])
