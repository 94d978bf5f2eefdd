"""What providers do and we wish they did not. Work gets through, and the bill stays within the cap."""

import json

import pytest

from crows.domain.spend.ledger import usage_today
from tests.documents import samples
from tests.record.test_record import forget, stored
from tests.standins.model import (
    Always,
    Fault,
    Held,
    ModelServer,
    Raw,
    deliver,
    say,
    send_mail,
    text,
    together,
    use_tool,
    verdict,
)
from tests.standins.providers.groq import Groq, tool_use_failed
from tests.standins.providers.llamacpp import LlamaCpp
from tests.standins.providers.mistral import Mistral
from tests.standins.providers.ollama import Ollama
from tests.standins.providers.openrouter import OpenRouter
from tests.standins.providers.xai import XAI
from tests.stories.test_hands import attach

LONG = "The tenant shall keep the garden in good order. " * 400


def tasks(count, words="write note"):
    return "\n".join(f"- {words} {number}" for number in range(1, count + 1))


def counted(nest):
    return usage_today(nest.app.db, nest.clock.now()).tokens


class Moody(ModelServer):
    """It fails every request for as long as `fault` is set."""

    fault, turned_away = None, 0

    async def _run(self, call):
        if self.fault is None:
            return await super()._run(call)
        self.turned_away += 1
        return self._fail(self.fault)


NOT_MADE = "Not carried out, as a call beside it did not go through or had to come first. It can be made again."


class Narrow(ModelServer):
    """It has a small window, and publishes nothing."""

    def __init__(self, window, objection=None):
        super().__init__()
        self.window, self.cut = window, []
        if objection:
            self.objection = lambda body: objection if len(json.dumps(body)) // 4 > window else None

    def _count_prompt(self, call):
        if super()._count_prompt(call) > self.window and call not in self.cut:
            self.cut.append(call)
        return min(super()._count_prompt(call), self.window)


@pytest.fixture(autouse=True)
def nothing_is_billed_unseen(nest):
    yield
    assert nest.app is None or counted(nest) >= nest.model.billed


async def test_reasoning_that_is_left_out_of_the_completion_counts_towards_the_cap(nest):
    model = await nest.use(XAI(), spend={"daily_tokens": 20_000}, concurrency=2)
    model.hidden_reasoning = 5000

    await nest.give(tasks(10))

    assert "blocked" in nest.states and counted(nest) == model.billed < 20_000 + 2 * 6500


async def test_each_call_that_times_out_counts_and_the_cap_is_checked_before_the_next(nest):
    await nest.restart(model={"timeout_seconds": 10, "retries": 50}, spend={"daily_tokens": 20_000})
    nest.model.sortings, nest.model.hidden_reasoning = {1: {"owner": "Quill"}}, 3000
    nest.model.queue("Quill", Always(Held(deliver("Never seen."), leap=10)))

    await nest.give("write the invite")

    assert nest.item(1).block == "cap" and len(nest.model.calls_by("Quill")) == 2


async def test_a_call_that_is_stopped_counts(nest):
    nest.model.sortings, nest.model.hidden_reasoning = {1: {"owner": "Quill"}}, 3000
    nest.model.queue("Quill", slow := Held(deliver("Never seen.")))
    await nest.give("write the invite", wait=False)
    await slow.reached.wait()

    await nest.command("stop")

    assert usage_today(nest.app.db, nest.clock.now()).calls == 2 and counted(nest) > 6000


async def test_a_minute_of_429s_pauses_the_endpoint_and_the_board_says_so(nest):
    model = await nest.use(Moody())
    model.queue("Corvin", sorting := Held(None))
    await nest.give(tasks(20), wait=False)
    await sorting.reached.wait()
    model.fault, began = Fault(429, "Too many requests"), nest.clock.now()
    sorting.released.set()
    await nest.settle()

    while nest.clock.now() < began + 60:
        assert "waiting for the model's rate limit" in nest.board.text and "failed" not in nest.states
        await nest.wait(seconds=5)
    model.fault, model.most_at_once = None, 0
    await nest.wait_for_model()

    assert nest.states == ["done"] * 20 and "waiting for" not in nest.board.text
    assert model.turned_away < 20 and nest.posts("limiting requests") == []


async def test_at_one_request_a_second_the_board_says_so_and_all_items_finish(nest):
    model = await nest.use(Mistral())
    model.queue("Sable", first := Held(None))
    await nest.give(tasks(12), wait=False)
    await nest.until(lambda: nest.posts("the model's rate limit"))

    first.released.set()
    await nest.settle()
    await nest.wait_for_model()

    assert nest.states == ["done"] * 12 and len(model.calls) == 25


async def test_a_job_that_needs_two_calls_under_a_tight_limit_does_not_pay_for_the_first_again(nest):
    model = await nest.use(Mistral())
    model.gap, model.hidden_reasoning = 20, 12_000

    await nest.give("write the invite")
    await nest.wait_for_model()

    assert nest.states == ["done"] and len(model.calls) == 4


async def test_one_crows_model_being_down_holds_up_no_other_crow(nest):
    nest.write_crow("Quill", model="another")
    await nest.restart()
    nest.model.sortings = {1: {"owner": "Quill"}, 2: {"owner": "Rook"}}
    nest.model.queue("Quill", Always(Fault(503)))

    await nest.give(tasks(2))

    assert nest.states == ["failed", "done"]


async def test_a_limit_that_is_due_to_low_credit_ends_with_it(nest):
    nest.model.queue("Corvin", Fault(402, "You requested up to 8000 tokens, but can only afford 300."))

    await nest.give("write the invite")

    assert [call.body["max_tokens"] for call in nest.model.calls] == [8000, 300, 8000, 8000]


async def test_an_ollama_that_hides_its_window_and_drops_the_task_is_found_out(nest):
    class Proxied(Ollama):
        def _routes(self):
            return []

    model = await nest.use(Proxied())
    model.sortings = {1: {"owner": "Quill"}}
    (nest.home / "nests/1").mkdir(parents=True)
    (nest.home / "nests/1/a.txt").write_text(LONG[:5000])
    model.queue("Quill", together(*[use_tool("read_file", path="a.txt")] * 3))

    await nest.give("compare the three")

    assert model.cut and model.calls_by("Quill")[-1] not in model.cut and nest.states == ["drafted"]


async def test_a_busy_endpoint_holds_up_no_other(nest):
    other = await ModelServer().start()
    model = await nest.use(Moody(), model={"triage": {"base_url": other.url}}, concurrency=1)
    model.fault = Fault(429, headers={"Retry-After": "3600"})

    await nest.give("write the invite")
    await nest.give("plan the week")
    await other.close()

    assert len(other.calls) == 2 and model.turned_away == 1
    assert nest.post("is limiting requests", by="Pica")


@pytest.mark.parametrize("how", ["refuses connections", "answers 503"])
async def test_after_ten_minutes_down_there_was_one_notice_and_work_goes_on_by_itself(nest, how):
    model = await nest.use(Moody())
    if how == "answers 503":
        model.fault = Fault(503, "Service unavailable")
    else:
        await model.close()
    await nest.give(tasks(3))
    await nest.say("@Rook tea or coffee?")

    for _ in range(10):
        await nest.wait(minutes=1)
    assert "waiting for the model, which is out of reach" in nest.board.text
    model.fault = None
    if how != "answers 503":
        await model.start(int(model.url.split(":")[2].removesuffix("/v1")))
    await nest.wait(minutes=1)

    assert nest.states == ["done"] * 3 and nest.posts(by="Rook")
    assert nest.post("work goes on when it answers", by="Pica") and model.turned_away < 20


async def test_one_prompt_that_always_breaks_the_server_fails_alone(nest):
    nest.model.sortings = {1: {"owner": "Quill"}}
    nest.model.queue("Quill", Always(Fault(500)), task="note 1")

    await nest.give(tasks(3))

    assert nest.states == ["failed", "done", "done"]


@pytest.mark.parametrize("how", ["wrapped", "wrapped in a 200", "404"])
async def test_openrouters_refusal_of_a_forced_tool_is_understood(nest, how):
    model = await nest.use(OpenRouter())
    model.fails_with_200, model.unsupported = "200" in how, ["tool_choice"] * (how == "404")
    said = 'tool_choice: type "tool" and "any" are not supported for this model.'
    model.objection = lambda body: said if body.get("tool_choice") == "required" else None

    await nest.give(tasks(2))

    assert nest.states == ["done"] * 2 and all("tools" in call.body for call in model.calls)


@pytest.mark.parametrize("fault", [tool_use_failed(), Fault(400, "Invalid tool arguments in this one request")])
async def test_one_400_that_mentions_a_tool_leaves_tools_on(nest, fault):
    model = await nest.use(Groq())
    model.queue("Corvin", fault)

    await nest.give("write the invite")
    await nest.wait_for_model()

    assert nest.states == ["done"] and ["tools" in call.body for call in model.calls] == [True, False, True, True]


REFUSALS = ["This model's maximum context length is 2048 tokens.", "Your input exceeds the context window."]


@pytest.mark.parametrize("refusal", REFUSALS)
async def test_a_link_pass_that_is_too_long_is_shortened(nest, refusal):
    model = await nest.use(Narrow(2048, refusal), work={"confirm_above": 100})
    model.queue("Sable", Always(Held(None)))

    await nest.give(tasks(30, "write a note on " + "the garden and the shed, " * 12), wait=False)
    await nest.until(lambda: "reviewing" in nest.states and model.calls_by("Sable"))

    [links] = [call for call in model.calls if "links" in call.forms]
    assert "#30 write a note" in links.prompt and "failed" not in nest.states
    await nest.kill()


@pytest.mark.parametrize("refusal", REFUSALS)
async def test_a_long_message_does_not_break_every_later_one(nest, refusal):
    await nest.use(Narrow(2048, refusal))
    said = await nest.say(f"@Rook what do you make of this? {LONG}")

    await nest.say("@Rook and the shed?", thread=said)

    assert nest.posts("could not answer") == [] and "and the shed?" in nest.model.calls_by("Rook")[-1].prompt


@pytest.mark.parametrize("server", ["publishes nothing", "Ollama", "Ollama, not loaded", "llama.cpp"])
async def test_no_done_rests_on_a_prompt_that_did_not_fit(nest, server):
    model = await nest.use({"O": Ollama, "l": LlamaCpp, "p": lambda: Narrow(4096)}[server[0]]())
    model.loaded = "not loaded" not in server

    await nest.give(f"- sum up this lease\n  {LONG}\n- write the invite")

    assert nest.states == ["drafted", "done"]
    assert nest.posts("did not fit the model's window of 4,096 tokens")
    cut = getattr(model, "cut", [])
    assert all(model.calls_by(crow, "lease")[-1] not in cut for crow in (nest.item(1).owner, "Sable"))


async def test_a_small_models_prompts_are_fitted_too(nest):
    await nest.use(LlamaCpp(), model={"small": True})

    await nest.give(f"- write a summary of this lease\n  {LONG}")

    assert nest.states == ["drafted"] and nest.posts("did not fit the model's window of 4,096 tokens")


async def test_a_count_that_happens_to_be_a_power_of_two_is_not_taken_for_a_cut(nest):
    count = nest.model._count_prompt

    def count_4096_at_first(call):
        long = [one for one in nest.model.calls if count(one) > 4000]
        return count(call) - (count(long[0]) - 4096 if call in long else 0)

    nest.model._count_prompt = count_4096_at_first

    await nest.give(f"- sum up this lease\n  {LONG}")

    assert nest.states == ["done"]


async def test_a_count_is_not_doubted_again_once_a_higher_one_was_given(nest):
    nest.model._count_prompt = lambda call: 2048 + 200 * (call in nest.model.padded)
    nest.model.queue("Pica", say("Hello."), say("Hello again."))

    await nest.say("@Pica hello")
    await nest.say("@Pica hello again")

    assert len(nest.model.padded) == 1 and nest.post("Hello again.")


async def test_a_picture_that_is_counted_as_cheap_is_not_sent_twice(nest):
    await attach(nest, "@Rook what is this?", {"shot.png": samples.png()})

    assert [len(call.images) for call in nest.model.calls_by("Rook")] == [1] and nest.model.padded == []


async def test_a_prompt_that_cannot_be_made_to_fit_says_so(nest):
    nest.write_crow("Quill", prompt="Be thorough. " * 150)
    await nest.restart(model={"window": 1024})
    nest.model.sortings = {1: {"owner": "Quill"}}

    await nest.give("write the invite")

    assert nest.states == ["failed"] and nest.posts("does not fit the model's window of 1,024 tokens")


async def test_calls_that_queue_at_a_server_with_one_slot_are_not_timed_out(nest):
    model = await nest.use(Ollama(delay=0.01), model={"timeout_seconds": 10})
    model.leap = 2

    await nest.give(tasks(8))

    assert nest.states == ["done"] * 8 and len(model.calls) == 17


async def test_the_limit_is_raised_where_reasoning_uses_all_of_it(nest):
    nest.model.hidden_reasoning = 12_000

    await nest.give("write the invite")

    assert nest.states == ["done"]
    assert [call.body["max_tokens"] for call in nest.model.calls] == [8000, 32_000, 32_000, 32_000]


async def test_the_limit_is_lowered_to_what_the_plan_allows(nest):
    model = await nest.use(Groq())

    await nest.give(tasks(6))
    await nest.wait_for_model()

    assert nest.states == ["done"] * 6 and {call.body["max_tokens"] for call in model.calls} == {2000}


async def test_work_that_comes_as_plain_text_is_used_and_a_verdict_is_asked_for_as_json(nest):
    nest.model.sortings = {1: {"owner": "Quill"}}
    nest.model.queue("Quill", text("Come along on {date}."))
    nest.model.queue("Sable", text("Looks fine to me."))

    await nest.give("write the invite")

    assert (nest.states, nest.item(1).result) == (["done"], "Come along on {date}.")
    assert "response_format" in nest.model.calls[-1].body


@pytest.fixture
async def two_mails(nest):
    await nest.grant_mail()
    nest.model.sortings = {1: {"owner": "Quill", "tool": "send_mail"}}
    nest.model.queue("Quill", together(send_mail("sam@example.com"), send_mail("kim@example.com")))


@pytest.mark.parametrize("moves", ["tools", "json"])
async def test_two_mail_calls_in_one_answer_are_two_cards(nest, two_mails, moves):
    await nest.restart(model={"moves": moves})
    await nest.give("mail Sam and Kim")
    await nest.press(nest.posts("sam@example.com")[-1], "Approve")
    assert nest.states == ["asking"] and len(nest.smtp.mails) == 1
    await nest.restart()

    await nest.press(nest.posts("kim@example.com")[-1], "Approve")

    assert nest.states == ["done"] and len(nest.smtp.mails) == 2 and len(nest.model.calls_by("Quill")) == 1
    assert "kim@example.com" in nest.model.calls_by("Sable")[0].prompt, "the reviewer knows what follows"


async def test_forget_erases_stored_answers_and_calls_that_still_wait(nest, two_mails):
    await nest.give("mail Sam and Kim")
    assert stored(nest.home, "kim@example.com")

    await forget(nest, 1)

    assert stored(nest.home, "kim@example.com") == []


async def test_calls_behind_one_that_is_sent_back_are_not_made_and_the_model_is_told(nest, two_mails):
    nest.model.queue("Sable", verdict("needs_changes", "Wrong date."))

    await nest.give("mail Sam and Kim")

    assert list(nest.model.calls_by("Quill")[1].tool_results.values()) == [NOT_MADE] * 2
    assert nest.posts("wants to") == [] and nest.states == ["drafted"]


async def test_calls_behind_one_that_the_gate_refuses_cannot_finish_the_item(nest):
    await nest.grant_mail()
    nest.model.sortings = {1: {"owner": "Quill", "tool": "send_mail"}}
    to_sam = send_mail("sam@example.com")
    nest.model.queue("Quill", to_sam, together(to_sam, send_mail("kim@example.com")))
    await nest.give("mail Sam")
    await nest.command("reject A1")

    await nest.give("mail Sam and Kim")

    assert nest.states == ["drafted"] and nest.smtp.mails == []


async def test_a_delivery_beside_a_tool_call_waits_for_its_result(nest):
    nest.model.sortings = {1: {"owner": "Quill"}}
    nest.model.queue("Quill", together(deliver("Too soon."), use_tool("list_files")), deliver("The invite."))

    await nest.give("write the invite")

    assert nest.item(1).result == "The invite."
    assert next(iter(nest.model.calls_by("Quill")[1].tool_results.values())) == NOT_MADE


async def test_history_goes_as_words_to_an_endpoint_that_refuses_it_as_calls(nest):
    nest.model.sortings = {1: {"owner": "Quill"}}
    nest.model.objection = lambda body: (
        "Bad template" if any(one["role"] == "tool" for one in body["messages"]) else None
    )
    nest.model.queue("Quill", use_tool("write_file", path="a.md", text="Dates."), deliver("The invite."))

    await nest.give("write the invite")

    last = nest.model.calls_by("Quill")[-1]
    assert nest.states == ["done"] and "write_file gave: " in last.prompt and "tools" in last.body


@pytest.mark.parametrize("ending", ["error", "insufficient_system_resource", "model_length", "content_filter"])
async def test_a_part_of_an_answer_is_never_taken_for_the_work(nest, ending):
    nest.model.sortings = {1: {"owner": "Quill"}}
    nest.model.queue("Quill", Raw({"content": "Dear all, we"}, ending), deliver("The invite."))

    await nest.give("write the invite")

    assert nest.item(1).result == "The invite."


async def test_a_refusal_that_names_no_window_does_not_lower_a_stated_one_for_good(nest):
    await nest.restart(model={"window": 100_000})
    nest.model.queue("Corvin", *[Fault(400, "Your input exceeds the context window.")] * 3)
    await nest.give("write the invite")

    await nest.give(f"- sum up this lease\n  {LONG}")

    assert nest.states == ["done"]
