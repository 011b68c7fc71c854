"""A source past a limit of size, nesting or inlining is refused by name. growth.py times the refusals."""

import pytest
from command import translate
from growth import MOST_MEGABYTES, PAST_LIMITS


@pytest.mark.parametrize("name", PAST_LIMITS)
def test_source_past_a_limit_is_refused(tmp_path, name):
    outcome = translate(tmp_path, PAST_LIMITS[name])
    assert outcome.is_clear_refusal(), outcome
    assert "limit" in outcome.messages and len(outcome.messages) < 2000
    assert outcome.megabytes < MOST_MEGABYTES + 200
