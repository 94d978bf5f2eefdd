"""The moves that a turn may allow, as a model is offered them."""

import re
from collections.abc import Sequence
from typing import Any

from pydantic import TypeAdapter

from crows.agent.context import JobContext
from crows.agent.tools.tool import Tool, ToolError
from crows.domain.flock.harness import Harness
from crows.engine.runner import JobError
from crows.events.moves import Ask, Deliver, GiveBack, HandOff, Move, UseTool
from crows.models.forms import Form, field, one_of

_NOTHING = re.compile(r"\W*+(none|nothing( (else|left|more))?|no|n/?a|null|empty|false)?\W*", re.IGNORECASE)


def required(fields: dict[str, Any], name: str) -> str:
    text = fields.get(name)
    if not isinstance(text, str) or not text.strip():
        raise ValueError(f"{name} must be text, and not empty")
    return text


def optional(fields: dict[str, Any], name: str) -> str:
    """Read an optional field. A strict schema makes a model fill every field, so it says "none" to mean nothing."""
    text = fields.get(name)
    return "" if not isinstance(text, str) or _NOTHING.fullmatch(text) else text.strip()


def is_pass(text: str) -> bool:
    """Whether the whole answer is the word for saying nothing. One that only starts with it is a reply."""
    return bool(re.fullmatch(r"\W*pass\W*", text, re.IGNORECASE))


def pick_crow(said: str, crows: Sequence[Harness]) -> Harness | None:
    """The first of these crows that a model's words name, however padded."""
    by_name = {crow.name.casefold(): crow for crow in crows}
    return next((by_name[word] for word in re.findall(r"[\w-]+", said.casefold()) if word in by_name), None)


LEFT_FOR_PERSON = field(
    "string", 'if the task itself asks to send, book, pay, call or look up, and no tool did: that step. Otherwise ""'
)


def read_delivery(given: dict[str, Any]) -> Move:
    left, remark = optional(given, "left_for_person"), optional(given, "remark")
    return Deliver(result=required(given, "result"), left_for_person=left, remark=remark)


DELIVER = Form(
    "deliver",
    "Hand in the work.",
    {
        "result": field("string", "the finished work itself, in Markdown"),
        "left_for_person": LEFT_FOR_PERSON,
        "remark": field("string", "one short line in your own voice, to go with it"),
    },
    read_delivery,
)


def use_tool(ctx: JobContext, tool: Tool[Any]) -> Form[UseTool]:
    fields = dict(tool.fields)
    if tool.effect == "outward":
        fields["why_needed"] = field("string", "one line in your own voice, for the person who approves")
    if tool.effect == "outward" and not tool.group:
        fields["more_to_do"] = field("boolean", "false if this finishes the task")

    def read(given: dict[str, Any]) -> UseTool:
        try:
            tool.check(ctx, arguments := tool.read(given))
        except ToolError as error:
            raise ValueError(str(error).rstrip(".")) from None
        return UseTool(
            tool=tool.name,
            arguments=arguments.model_dump_json(),
            shown=tool.show(arguments),
            address=tool.address(arguments),
            why=optional(given, "why_needed"),
            more_to_do=TypeAdapter(bool).validate_python(given.get("more_to_do", False)),
        )

    return Form(tool.name, tool.description, fields, read, verbatim=True)


async def settle_calls(ctx: JobContext, calls: Sequence[UseTool]) -> list[UseTool]:
    """Fix the files that an answer's calls name. One that follows a call which may change them is left for later."""
    settled: list[UseTool] = []
    for call in calls:
        tool = ctx.toolbox[call.tool]
        try:
            fixed = tool.effect == "outward" and await tool.settle(
                ctx, tool.arguments.model_validate_json(call.arguments)
            )
        except ToolError as error:
            raise JobError("fault", str(error)) from None
        if not fixed:
            settled.append(call)
        elif any(ctx.toolbox[before.tool].effect == "files" for before in settled):
            return [*settled[:-1], settled[-1].model_copy(update={"more_to_do": True})]
        else:
            settled.append(call.model_copy(update={"arguments": fixed.model_dump_json(), "shown": tool.show(fixed)}))
    return settled


def hand_off(crows: Sequence[Harness]) -> Form[Move]:
    jobs = "; ".join(f"{crow.name}: {crow.job}" for crow in crows)
    fields = {"to": one_of((crow.name for crow in crows), jobs), "request": field("string", "in your own voice")}
    return Form(
        "hand_off",
        "Ask one crow for a part that is their job, not yours. It comes back to you.",
        fields,
        lambda given: HandOff(to=required(given, "to"), request=required(given, "request")),
    )


ASK: Form[Move] = Form(
    "ask",
    "Ask the person one question, only if no sensible assumption will do.",
    {"question": field("string")},
    lambda given: Ask(question=required(given, "question")),
)
GIVE_BACK: Form[Move] = Form(
    "give_back",
    "Give the task back, if nothing useful can be done.",
    {"reason": field("string")},
    lambda given: GiveBack(reason=required(given, "reason")),
)
