import pytest
from hypothesis import settings

from gdcore.page.catalog import NAMED
from gdcore.page.lessons import LESSONS

seeded = settings(derandomize=True, deadline=None, max_examples=60, database=None)
settings.register_profile("seeded", seeded)
settings.register_profile("random", seeded, derandomize=False, print_blob=True)
settings.load_profile("seeded")


@pytest.fixture
def only_the_built_ins_remain():
    """Undoes the opening of a class."""
    before = [(known, dict(known)) for known in (LESSONS, NAMED)]
    yield
    for known, was in before:
        known.clear()
        known.update(was)
