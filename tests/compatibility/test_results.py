"""Each interface sends the events, and gives the rewards, endings and seeds, that it did in each release."""

import pytest
from collect.results import result_of
from stored import rows_of


@pytest.mark.parametrize(("release", "case", "lines"), rows_of("results"))
def test_a_case_gives_what_it_gave(release, case, lines):
    assert result_of(case, release) == lines
