import asyncio

import pytest

from crows.agent.tools.search import WebSearch
from crows.agent.tools.tool import ToolError
from crows.settings import Web
from tests.nest import MovedClock
from tests.standins.web import BRAVE_KEY, Site


@pytest.fixture
async def brave():
    site, clock = await Site().start(), MovedClock()
    site.now, site.naps = lambda: sum(clock.naps), clock.naps
    tool = WebSearch(Web(brave_key=BRAVE_KEY, brave_url=site.url), clock)
    site.search = lambda: tool.search("rooks")
    yield site
    await site.close()


async def test_searches_at_once_share_one_pace_and_none_is_refused(brave):
    await asyncio.gather(*(brave.search() for _ in range(4)))

    assert brave.searches == [0, 1, 2, 3] and brave.refusals == 0


async def test_a_paid_plan_with_no_monthly_limit_is_not_slowed(brave):
    brave.per_second, brave.per_month = 50, 0

    await asyncio.gather(*(brave.search() for _ in range(4)))

    assert len(brave.searches) == 4 and brave.naps == []


async def test_a_429_that_another_program_caused_is_waited_out_but_not_for_ever(brave):
    brave.searches.append(0)
    assert (await brave.search()).text == "Nothing was found." and (brave.refusals, brave.naps) == (1, [1])

    brave.now = lambda: 1
    with pytest.raises(ToolError, match="4 times to slow down"):
        await brave.search()


async def test_a_spent_month_is_said_at_once_and_a_new_plan_needs_no_restart(brave):
    brave.per_month = 1
    await brave.search()

    with pytest.raises(ToolError, match=r"monthly quota is spent\. It renews within 17 days"):
        await brave.search()

    assert brave.refusals == 1 and brave.naps == [1]
    brave.per_month = 2000
    await brave.search()
    assert len(brave.searches) == 2
