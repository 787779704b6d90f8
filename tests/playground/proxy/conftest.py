from contextlib import closing

import pytest

from tests.playground.proxy.support import Ends


@pytest.fixture
def ends():
    with closing(Ends()) as both:
        yield both
