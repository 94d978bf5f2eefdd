import json

import pytest

from crows.models.prices import price
from crows.models.profile import Profile
from tests.standins.model import Fault, Held, ModelServer, Raw, deliver, hand_off, text

DELIVERY = json.dumps({"move": {"name": "deliver", "result": "The invite."}})


@pytest.fixture
def quill(nest):
    nest.model.sortings = {1: {"owner": "Quill"}}
    return lambda *answers: nest.model.queue("Quill", *answers)


async def test_moves_travel_as_schema_constrained_json_where_the_profile_says_so(nest, quill):
    await nest.restart(model={"moves": "json"})
    quill(hand_off("Rook", "Find a date."))

    await nest.give("write the invite")

    assert nest.states == ["done"] and nest.post("Helping ", by="Rook")
    assert all("tools" not in call.body and call.body["response_format"] for call in nest.model.calls)


@pytest.mark.parametrize(
    "answers",
    [
        [text(f"<think>SECRET {{}}</think>\n{DELIVERY}")],
        [text(f"SECRET {{x}}</think>{DELIVERY}")],
        [text(f"Perhaps:\n```json\n{DELIVERY.replace('The invite', 'SECRET')}\n```\nNo.\n</think>\n\n{DELIVERY}")],
        [text(f'I will not say "SECRET"</think>\n\n{DELIVERY}')],
        [text(DELIVERY, reasoning_content="SECRET")],
        [text([{"type": "thinking", "text": "SECRET"}, {"type": "text", "text": DELIVERY}])],
        [deliver("<think>SECRET</think>The invite.")],
        [text(None, reasoning="SECRET"), deliver("The invite.")],
        [text("<think>SECRET, and it never ends"), deliver("The invite.")],
    ],
)
async def test_reasoning_is_never_posted_with_a_result(nest, quill, answers):
    quill(*answers)

    await nest.give("write the invite")

    assert nest.item(1).result == "The invite."
    assert nest.posts("SECRET") == [] and all("SECRET" not in call.prompt for call in nest.model.calls)


@pytest.mark.parametrize(
    ("answers", "posted"),
    [([text("<think>SECRET</think>Tea.")], "Tea."), ([text("", reasoning_content="SECRET")] * 2, "could not answer")],
)
async def test_reasoning_is_never_posted_as_an_answer(nest, answers, posted):
    nest.model.queue("Rook", *answers)

    await nest.say("@Rook tea or coffee?")

    assert nest.post(posted) and nest.posts("SECRET") == []


async def test_json_in_a_fence_and_half_an_emoji_need_no_repair(nest, quill):
    quill(text('Sure!\n```json\n{"name": "deliver", "arguments": {"result": "Come \\ud83c along."}}\n```'))

    await nest.give("write the invite")

    assert (nest.item(1).result, len(nest.model.calls_by("Quill"))) == ("Come \ufffd along.", 1)


BAD = [
    text("<tool_call>deliver(The invite.)"),
    text('{"move": {"name": "dance"}}'),
    deliver(" "),
    Raw({"content": DELIVERY}, "length"),
]


@pytest.mark.parametrize("bad", BAD)
async def test_a_malformed_answer_gets_one_repair_try(nest, quill, bad):
    quill(bad, deliver("The invite."), bad, bad)

    await nest.give("write the invite")
    assert nest.item(1).state == "done"
    assert "cannot be used" in nest.model.calls_by("Quill")[1].prompt

    await nest.reply("once more")
    assert (nest.item(1).state, len(nest.model.calls_by("Quill"))) == ("failed", 4)


async def test_passing_faults_are_retried_and_retry_after_is_obeyed(nest, quill):
    quill(Fault(429, headers={"Retry-After": "7"}), Fault(502), Fault(200, "Upstream overloaded", "503"))

    await nest.give("write the invite")

    assert nest.states == ["done"]
    assert 7 < max(nest.clock.naps) < 8


async def test_a_call_that_never_ends_is_timed_out_and_tried_again(nest, quill):
    await nest.restart(model={"timeout_seconds": 10})
    quill(Held(deliver("Never seen."), leap=10))

    await nest.give("write the invite")

    assert nest.states == ["done"] and nest.posts("Never seen.") == []


@pytest.mark.parametrize(
    ("fault", "advice"),
    [
        (Fault(401), "OPENAI_API_KEY"),
        (Fault(404, "The model `stand-in` does not exist", "model_not_found"), "CROWS_MODEL"),
        (Fault(429, "You exceeded your current quota", "insufficient_quota"), "no credit"),
    ],
)
async def test_a_fault_that_no_retry_can_mend_is_told_once_and_the_list_is_kept(nest, quill, fault, advice):
    await nest.restart(concurrency=1)
    quill(fault)
    await nest.give("write the invite; plan the week; compare two vans")
    assert (nest.states, len(nest.model.calls)) == (["failed"] * 3, 2)

    await nest.press(nest.post(advice), "Retry")

    assert nest.states == ["done"] * 3 and nest.post("Report on")


@pytest.mark.parametrize(
    "objections",
    [
        {"max_tokens": "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead."},
        {"max_tokens": "max_tokens is too large: this model supports at most 4096"},
        {"temperature": "Unsupported value: 'temperature' does not support 0.7 with this model."},
        {"tools": "this model does not support tools"},
    ],
)
async def test_an_endpoints_quirk_is_learned_from_its_refusal(nest, objections):
    nest.model.objection = lambda body: next((words for field, words in objections.items() if field in body), None)

    await nest.give("write the invite")

    assert nest.states == ["done"]


async def test_an_endpoint_that_reports_no_usage_still_counts_towards_the_cap(nest):
    nest.model.reports_usage = False
    await nest.restart(spend={"daily_tokens": 100})

    await nest.give("write the invite")

    assert nest.states == ["blocked"]


async def test_each_role_can_have_its_own_model_and_a_key_stays_with_its_host(nest):
    other = await ModelServer().start()
    await nest.kill()
    nest.environ["OPENAI_API_KEY"] = "sk-secret"
    nest.settings |= {"model": {"triage": {"name": "cheap"}, "reviewer": {"base_url": other.url}}}
    await nest.start()

    await nest.give("write the invite")
    await other.close()

    assert [(call.body["model"], call.key) for call in nest.model.calls] == [
        ("cheap", "sk-secret"),
        ("stand-in", "sk-secret"),
    ]
    assert [(call.crow, call.key) for call in other.calls] == [("Sable", None)]
    assert all(b"sk-secret" not in file.read_bytes() for file in nest.home.glob("crows.db*"))


def test_a_price_is_known_only_for_a_listed_host_and_model():
    listed = Profile(base_url="https://api.openai.com/v1")

    assert price(listed, "gpt-4o-mini", 1_000_000, 0) == pytest.approx(0.15)
    assert price(listed, "no-such-model", 1000, 1000) is None
    assert price(Profile(base_url="https://llm.example.com/v1"), "gpt-4o-mini", 1000, 1000) is None
