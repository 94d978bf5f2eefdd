import acp
import pytest
from acp.connection import StreamDirection, StreamEvent

from crows.features.workshop.agent_auth import NotSignedIn, SignIn
from crows.settings import Repo
from tests.standins.acp_agent import METHODS, Agent


async def open_session(marks, **settings):
    agent, sign_in = Agent(), SignIn(Repo(path=".", agent_env={"AGENT_KEY": "a-key"}, **settings))
    agent.methods, agent.signed_in = METHODS[marks], False
    sign_in.observe(StreamEvent(StreamDirection.INCOMING, {"result": await agent.initialize(acp.PROTOCOL_VERSION)}))
    return await sign_in.around(agent.authenticate, lambda: agent.new_session("."))


async def test_a_method_is_chosen_by_its_mark_or_by_the_setting_and_never_by_its_name(monkeypatch):
    monkeypatch.setenv("AGENT_KEY", "a-key")

    assert await open_session("api-key") and await open_session("unmarked", agent_auth="agent-key")
    with pytest.raises(NotSignedIn, match=r"Its methods: chatgpt, agent-key\. In .* agent_auth"):
        await open_session("unmarked")


async def test_a_sign_in_that_fails_gives_the_agents_reason():
    with pytest.raises(NotSignedIn, match=r"by agent-key failed: .*the key is not set"):
        await open_session("api-key")
