"""An external coding agent as a task's builder, over the Agent Client Protocol. Its questions become cards.

Asking is voluntary for an agent, so its bounds are the sandbox and the check on its diff.
"""

import asyncio
import json
import re
from typing import Any, cast

import acp
from acp import schema

from crows.agent.approvals.approval import Approval
from crows.agent.hard_rules import Barred, check_words
from crows.agent.prompts import render
from crows.domain.flock import roster
from crows.engine.runner import JobError
from crows.events.moves import Deliver, Move
from crows.features.workshop.agent_auth import NotSignedIn, SignIn
from crows.features.workshop.context import BuildContext
from crows.features.workshop.events import Crafted, PermissionAsked
from crows.features.workshop.moves import escalation
from crows.features.workshop.process import read_tail, started
from crows.features.workshop.turns import describe_task, steps_to_show
from crows.models.profile import Sizes
from crows.redaction import redact
from crows.wording import excerpt

_LONGEST_REPORT = 3000
_LONGEST_REQUEST = 20_000


class _Client:
    """Our side of the protocol. It offers the agent no files and no terminal: those it has inside its sandbox."""

    def __init__(self, ctx: BuildContext) -> None:
        self._ctx = ctx
        self._one_card = asyncio.Lock()
        self._calls: dict[str, dict[str, Any]] = {}
        self.said = ""
        self.refused = False

    async def session_update(self, session_id: str, update: object, **more: object) -> None:
        if isinstance(update, schema.AgentMessageChunk) and isinstance(update.content, schema.TextContentBlock):
            self.said = (self.said + update.content.text)[-_LONGEST_REPORT:]
        elif isinstance(update, schema.ToolCallStart | schema.ToolCallProgress):
            self._describe(update)
            self.said = "" if isinstance(update, schema.ToolCallStart) else self.said  # only its last words are kept

    def _describe(self, call: schema.ToolCallUpdate | schema.ToolCallStart) -> dict[str, Any]:
        """All that is known of a call. A request may carry no more than the id of one that was announced before."""
        known = self._calls.setdefault(call.tool_call_id, {})
        known |= call.model_dump(mode="json", include={"title", "raw_input", "content"}, exclude_none=True)
        return known

    async def request_permission(
        self, session_id: str, tool_call: schema.ToolCallUpdate, options: list[schema.PermissionOption], **more: object
    ) -> schema.RequestPermissionResponse:
        call = self._describe(tool_call)
        parts = [
            json.dumps(call[name], indent=1, ensure_ascii=False) for name in ("raw_input", "content") if call.get(name)
        ]
        details = "\n".join([call.get("title") or "Something that it does not name", *parts[:1]])
        # "Always" would outlast the card, and a request too long to show cannot be approved.
        once = len(details) <= _LONGEST_REQUEST and any(option.kind == "allow_once" for option in options)
        allowed = once and await self._ask(redact(details, self._ctx.secrets))
        self.refused |= not allowed
        kinds = ("allow_once",) if allowed else ("reject_once", "reject_always")
        for option in (option for kind in kinds for option in options if option.kind == kind):
            return schema.RequestPermissionResponse(
                outcome=schema.AllowedOutcome(outcome="selected", option_id=option.option_id)
            )
        return schema.RequestPermissionResponse(outcome=schema.DeniedOutcome(outcome="cancelled"))

    async def _ask(self, details: str) -> bool:
        loop, job = self._ctx.loop, self._ctx.job
        async with self._one_card:
            earlier = loop.db.value("select max(id) from approvals") or 0
            await loop.submit(PermissionAsked(job=job.id, details=details))
            card = loop.db.first(Approval, "where item = ? and id > ?", job.item, earlier)
            if card is None:
                return False
            await loop.until(lambda: loop.db.get(Approval, card.id).verdict != "pending")
            return loop.db.get(Approval, card.id).verdict == "approved"


async def run_agent(ctx: BuildContext) -> Crafted:
    sandbox, client, minutes = ctx.sandbox, _Client(ctx), ctx.settings.workshop.agent_minutes
    crow = roster.named(ctx.db, ctx.item.owner)
    values = await describe_task(ctx) | {"steps": steps_to_show(ctx), "crow": crow, "sizes": Sizes()}
    env = sandbox.environment | {name: value.get_secret_value() for name, value in ctx.repo.agent_env.items()}
    command, errors = sandbox.wrap(ctx.repo.agent, network=True), None
    prompt = schema.TextContentBlock(type="text", text=render("features/workshop/agent.j2", "user", values))
    sign_in = SignIn(ctx.repo)

    async def work() -> schema.PromptResponse:
        session = await connection.new_session(cwd=str(sandbox.worktree), mcp_servers=[])
        return await connection.prompt(session_id=session.session_id, prompt=[prompt])

    try:
        async with started(command, sandbox.worktree, env, stdin=asyncio.subprocess.PIPE) as process:
            errors = asyncio.create_task(read_tail(process.stderr, 400))
            connection = acp.connect_to_agent(
                cast(acp.Client, client), process.stdin, process.stdout, observers=[sign_in.observe]
            )
            try:
                async with asyncio.timeout(minutes * 60):
                    await connection.initialize(protocol_version=acp.PROTOCOL_VERSION)
                    ended = await sign_in.around(connection.authenticate, work)
            finally:
                await connection.close()
    except NotSignedIn as error:
        raise JobError("fault", redact(str(error), ctx.secrets)) from None
    except TimeoutError:
        raise JobError("fault", f"The coding agent took over {minutes:g} minutes (workshop.agent_minutes).") from None
    except (OSError, ValueError, acp.RequestError) as error:
        done, _ = await asyncio.wait([errors], timeout=1) if errors else ((), ())
        said = " ".join([str(error), *(task.result() for task in done)])
        raise JobError("fault", f"The coding agent failed: {redact(' '.join(said.split()), ctx.secrets)}") from None
    return Crafted(job=ctx.job.id, move=_conclude(ctx, client, ended.stop_reason))


def _conclude(ctx: BuildContext, client: _Client, why: str) -> Move:
    said = redact(client.said, ctx.secrets).strip()
    question = re.search(r"^[^\w\n]*ESCALATE\W*(.*)", said, re.MULTILINE | re.DOTALL)
    said = question[1] if question else said
    try:
        check_words(said, ctx.db.settings.checks)
    except Barred as barred:
        said = f"Its own words are held back: {barred}."
    if question or why != "end_turn":
        return escalation(ctx, "permission" if client.refused else "", said or f"The agent stopped early ({why}).")
    return Deliver(result=excerpt(said, _LONGEST_REPORT) or "The agent gave no account.")
