import math

import pytest

from adapters.slack.pacing import Pacing
from crows.port import TryLater
from tests.adapters.slack.posts import post


@pytest.mark.parametrize(("method", "limit"), [("reactions.remove", 20), ("chat.update", 50), ("users.info", 100)])
def test_a_method_gets_nearly_all_of_its_tier_in_a_minute_and_no_more(method, limit):
    pacing = Pacing(lambda: 0)
    waits = [pacing.reserve(method, math.inf) for _ in range(200)]
    assert limit - 1 <= sum(wait < 60 for wait in waits) <= limit
    assert waits[0] == pacing.reserve("views.open", 0) == 0


def test_a_sparing_caller_leaves_turns_for_one_who_cannot_wait():
    pacing = Pacing(lambda: 0)
    while not pacing.reserve("users.info", math.inf, sparing=True):
        pass
    assert [pacing.reserve("users.info", 0) for _ in range(10)] == [0] * 10


async def test_a_retry_after_holds_that_method_in_every_nest(stage, core_with):
    adapter = await stage.attach(core_with(pace_seconds=1))
    first = await adapter.send(post("Hello"))
    stage.slack.fail("chat.update", "ratelimited", status=429, retry_after=90)
    for channel in (stage.channel, "C0OTHER"):
        with pytest.raises(TryLater) as caught:
            await adapter.edit(first.message, post("Hello", channel=channel))
        assert 60 < caught.value.after <= 90
    await adapter.send(post("Still posting"))
    assert stage.slack.calls.count("chat.update") == 1
