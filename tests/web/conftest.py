from contextlib import closing

import pytest

from tests.web.party import Party


@pytest.fixture
def party(home):
    with closing(Party(home)) as party:
        yield party
