import asyncio
import json
import socket
from dataclasses import replace

import httpx
import pytest
from aiohttp import web

from crows.clock import Clock
from crows.models.errors import Busy, LimitTooHigh, ModelError, Passing, Refused, TooLong, ToolsRefused, Unanswered
from crows.models.forms import field, record
from crows.models.messages import File, Message, Opaque, Text, ToolCall, ToolResult, says
from crows.models.model import Options, ToolSpec
from crows.models.profile import Profile
from tests.standins.loopback import OnLoopback
from tests.standins.model import Fault, Held, Raw, text, together, use_tool
from tests.standins.providers.anthropic import Anthropic
from tests.standins.providers.gemini import Gemini
from tests.standins.providers.openai import OpenAI

SERVERS = {"anthropic": Anthropic, "google": Gemini, "responses": OpenAI}
ASKED = [says("system", "You are Rook."), says("user", "Find the hall.")]
SEARCH = ToolSpec("search", "Search the web.", record({"query": field("string")}))
DELIVER = ToolSpec("deliver", "Hand in the work.", record({"result": field("string")}))
TOOLS = [SEARCH, DELIVER]
OPTIONS = Options(0.3, 4000)
PNG = b"\x89PNG\r\n\x1a\n\xfb\xff\xfe\xfb\xff\xfe"
UNKNOWN = "a-model-of-next-year"


def only(*apis):
    return pytest.mark.parametrize("api", apis)


@pytest.fixture(params=SERVERS)
def api(request):
    return request.param


@pytest.fixture
async def server(api):
    server = await SERVERS[api]().start()
    yield server
    await server.close()


@pytest.fixture
async def connect(api, server):
    from crows.models.native import NativeModel  # not while tests are collected, since it is slow

    models = []

    def connect(**settings):
        models.append(NativeModel(replace(Profile(server.url, server.key, server.name, api=api), **settings), Clock()))
        return models[-1]

    yield connect
    for model in models:
        await model.close()


def stored(message):
    parts = [Opaque(json.loads(json.dumps(p.fields))) if isinstance(p, Opaque) else p for p in message.parts]
    return Message(message.role, tuple(parts))


def results(message, *more):
    return Message("user", (*(ToolResult(call.id, f"Found for {call.id}.") for call in message.calls), *more))


async def failure(model, messages=ASKED, tools=TOOLS, options=OPTIONS):
    with pytest.raises(ModelError) as caught:
        await model.request(messages, tools, options)
    return caught.value


@pytest.mark.parametrize("known", [True, False])
async def test_a_tool_loop_keeps_its_signed_reasoning_over_a_restart(server, connect, known):
    server.name, server.redacts = server.name if known else UNKNOWN, True
    both = together(
        use_tool("search", query="hall"), use_tool("search", query="café"), content="Looking.", reasoning_content="Hm."
    )
    server.queue("Rook", both, use_tool("deliver", result="Booked."))

    first = await connect().request(ASKED, TOOLS, OPTIONS)
    history = [*ASKED, stored(first.message), results(first.message, File("image/png", PNG), Text("Go on."))]
    second = await connect().request(history, TOOLS, OPTIONS)

    assert first.message.text == "Looking."
    assert [json.loads(call.arguments) for call in first.message.calls] == [{"query": "hall"}, {"query": "café"}]
    assert [call.name for call in second.message.calls] == ["deliver"]
    call = server.calls[1]
    assert call.tool_results == {one.id: f"Found for {one.id}." for one in first.message.calls}
    assert call.images == [("image/png", PNG)]
    assert call.prompt.endswith("Go on.")
    assert server.lost == []
    assert sum(one.input_tokens + one.output_tokens for one in (first, second)) == server.billed
    assert not known or server.refusals == []
    kept = json.dumps([part.fields for part in first.message.parts if isinstance(part, Opaque)])
    assert "Looking" not in kept and "hall" not in kept


async def test_redacted_text_goes_back_redacted_and_signed(server, connect):
    server.queue("Rook", together(use_tool("search", query="hunter2"), content="Trying hunter2."))
    model = connect()
    answer = (await model.request(ASKED, TOOLS, OPTIONS)).message
    hidden = {Text: {"text": "Trying it."}, ToolCall: {"arguments": '{"query": "it"}'}, Opaque: {}}
    redacted = Message("assistant", tuple(replace(part, **hidden[type(part)]) for part in answer.parts))

    await model.request([*ASKED, redacted, results(answer)], TOOLS, OPTIONS)

    assert "hunter2" not in json.dumps(server.calls[1].body.sent)
    assert server.lost == server.refusals == []


@pytest.mark.parametrize("known", [True, False])
async def test_a_signature_that_no_longer_holds_costs_only_that_request_its_reasoning(server, connect, known):
    server.name = server.name if known else UNKNOWN
    model = connect()
    stale = (await model.request(ASKED, TOOLS, OPTIONS)).message
    server.signatures.clear()  # as after a change of account

    fresh = (await model.request([*ASKED, stale, results(stale)], TOOLS, OPTIONS)).message
    assert fresh.calls and server.lost == [stale.calls[0].id]

    again = (await model.request(ASKED, TOOLS, OPTIONS)).message
    await model.request([*ASKED, again, results(again)], TOOLS, OPTIONS)
    assert server.lost == [stale.calls[0].id]


@pytest.mark.parametrize("known", [True, False])
async def test_a_loop_goes_on_when_its_prompt_and_its_tools_have_changed(server, connect, known):
    server.name = server.name if known else UNKNOWN
    server.queue("Rook", use_tool("search", query="hall"))
    model = connect()
    answer = (await model.request(ASKED, TOOLS, OPTIONS)).message
    history = [says("system", "You are Rook. Finish now."), ASKED[1], answer, results(answer)]

    assert (await model.request(history, [DELIVER], OPTIONS)).message.calls[0].name == "deliver"
    assert (await model.request(history, [], OPTIONS)).message.text
    assert server.calls[-1].tool_calls[0]["function"]["name"] == "search"


async def test_history_from_another_provider_is_taken_without_what_was_opaque(server, connect):
    foreign = (
        Opaque({"reasoning_content": "Theirs."}),
        Opaque({"native": {"provider": "another", "of": "reasoning", "signature": "Theirs."}}),
        Opaque({"native": "Theirs."}),
        Text(""),
        ToolCall("functions.search:0", "search", '{"query": "hall"}'),
        ToolCall("2", "search", '{"query": "ha'),
    )
    answered = [Message("user", (ToolResult("functions.search:0", "One."),)), Message("user", (ToolResult("2", ""),))]

    again = Message("assistant", (ToolCall("2", "deliver", "{}"),))
    history = [*ASKED, Message("assistant", foreign), *answered, again, results(again, ToolResult("3", "No call."))]

    await connect().request(history, TOOLS, OPTIONS)

    assert "Theirs" not in json.dumps(server.calls[0].body.sent)
    assert list(server.calls[0].tool_results.values())[::2] == ["One.", "Found for 2."]
    assert server.calls[0].prompt.endswith("No call.")
    assert server.refusals == []


async def test_the_second_request_reads_what_the_first_cached(api, server, connect):
    model, asked = connect(), [says("system", "You are Rook. " + "Be thorough. " * 500), ASKED[1]]
    first = await model.request(asked, TOOLS, OPTIONS)
    second = await model.request([*asked, first.message, results(first.message)], TOOLS, OPTIONS)

    assert first.cached_tokens == 0
    assert (first.cache_write_tokens > 1500) == (api != "google")
    assert 1500 < second.cached_tokens < second.input_tokens
    assert sum(one.input_tokens + one.output_tokens for one in (first, second)) == server.billed
    assert api != "responses" or server.calls[0].body.sent["store"] is False


async def test_an_answer_in_json_is_held_to_its_schema(server, connect):
    server.name = UNKNOWN
    answer = ToolSpec("count", "", record({"number": field("integer", minimum=1, maximum=5)}))

    response = await connect().request(ASKED, [], replace(OPTIONS, answer=answer))

    assert json.loads(response.message.text) == {"number": 1}


async def test_a_tool_may_have_any_schema(server, connect):
    node = {"type": "object", "properties": {"next": {"$ref": "#/definitions/node"}, "any": True}}
    schemas = [
        {},
        {"type": "object"},
        {"oneOf": [{"properties": {"url": {"type": "string"}}}, {"properties": {"path": {"type": "string"}}}]},
        {"type": "object", "properties": {"tree": {"$ref": "#/definitions/node"}}, "definitions": {"node": node}},
        {"type": "object", "properties": {"lost": {"$ref": "#/$defs/missing"}, "free": {"type": "object"}}},
        {
            "$ref": "#/$defs/all",
            "$defs": {"all": {"type": "object", "properties": {"id": {"type": ["string", "null"]}}}},
        },
        {"type": "object", "properties": {"pair": {"type": "array", "items": [{"type": "string"}, {"const": 1}]}}},
    ]
    tools = [ToolSpec(f"tool_{index}", "", schema) for index, schema in enumerate(schemas)]
    before = json.dumps(schemas)

    await connect().request(ASKED, tools, OPTIONS)

    forms = server.calls[0].forms
    assert len(forms) == len(schemas)
    assert (set(forms["tool_2"]), set(forms["tool_5"])) == ({"url", "path"}, {"id"})
    assert forms["tool_4"]["free"].get("additionalProperties") is not False
    assert json.dumps(schemas) == before


@pytest.mark.parametrize("known", [True, False])
async def test_the_reasoning_effort_is_sent(api, server, connect, known):
    server.name = server.name if known else UNKNOWN

    await connect(reasoning_effort="low").request(ASKED, TOOLS, OPTIONS)

    sent = server.calls[0].body.sent
    setting = sent.get("output_config") or sent.get("reasoning") or sent["generationConfig"]["thinkingConfig"]
    assert '"low"' in json.dumps(setting).lower()


@pytest.mark.parametrize("old", [True, False])
async def test_a_quirk_is_learned_once(server, connect, old):
    server.name, server.old = UNKNOWN, old
    model, tools = connect(reasoning_effort="low" if old else None), [] if old else TOOLS
    options = replace(OPTIONS, answer=DELIVER if old else None)

    await model.request(ASKED, tools, options)
    quirks = len(server.refusals)
    await model.request(ASKED, tools, options)
    assert len(server.refusals) == quirks
    assert quirks or isinstance(server, Gemini)  # whose new models refuse nothing


@only("google", "responses")
async def test_a_call_is_forced_where_it_can_be(server, connect):
    await connect().request(ASKED, TOOLS, OPTIONS)
    assert server.calls[0].body["tool_choice"] == "required"


@only("anthropic")
async def test_an_old_claude_thinks_on_a_budget_in_each_request_that_has_room(server, connect):
    server.name, server.old = UNKNOWN, True
    model = connect(reasoning_effort="low")

    await model.request(ASKED, TOOLS, replace(OPTIONS, max_tokens=200))
    await model.request(ASKED, TOOLS, OPTIONS)

    short, long = (call.body.sent for call in server.calls)
    assert ("thinking" in short, short["tool_choice"]) == (False, {"type": "any"})
    assert (long["thinking"]["type"], long["tool_choice"]) == ("enabled", {"type": "auto"})


@only("google")
async def test_a_model_without_tools_says_so(server, connect):
    server.old = True
    assert isinstance(await failure(connect()), ToolsRefused)


@only("responses")
async def test_too_many_tools_are_not_taken_for_no_tools(connect):
    error = await failure(connect(), tools=[replace(SEARCH, name=f"tool_{index}") for index in range(129)])
    assert type(error) is Refused and "maximum length 128" in str(error)


async def test_an_answer_that_was_all_reasoning_is_counted_and_can_stand_in_a_history(server, connect):
    model = connect()
    response = await model.request(ASKED, TOOLS, replace(OPTIONS, max_tokens=1))

    assert (response.cut_off, response.message.text, response.message.calls) == (True, "", [])
    assert response.input_tokens + response.output_tokens == server.billed
    assert (await model.request([*ASKED, response.message, says("user", "Again.")], TOOLS, OPTIONS)).message.calls
    assert server.refusals == []


async def test_a_blocked_answer_is_empty_and_counted(server, connect):
    server.queue("Rook", Raw({"content": "The first step is"}, "content_filter"))

    response = await connect().request(ASKED, [], OPTIONS)

    assert (response.message.parts, response.cut_off) == ((), False)
    assert response.input_tokens + response.output_tokens == server.billed


@only("google", "responses")
async def test_an_answer_without_usage_counts_by_estimate(server, connect):
    server.reports_usage = False
    response = await connect().request(ASKED, TOOLS, OPTIONS)
    assert response.input_tokens and response.output_tokens


async def test_each_failure_is_named_after_one_attempt(api, server, connect):
    model = connect()
    server.queue("Rook", Fault(429, "Slow down.", headers={"Retry-After": "37"}), Fault(500), Fault(400, "No."))

    busy, failing, refused = [await failure(model) for _ in range(3)]
    assert (type(busy), busy.after) == (Busy, 37)
    assert (type(failing), failing.billed) == (Passing, False)
    assert type(refused) is Refused
    assert len(server.calls) == 3

    server.window = 4096
    long = await failure(model, [says("user", "word " * 4000)])
    assert (type(long), long.window) == (TooLong, None if api == "responses" else 4096)

    assert 'has no model "gone"' in str(await failure(connect(name="gone")))
    assert "refused the API key" in str(await failure(connect(api_key="a-wrong-key")))
    assert "needs a model's name" in str(await failure(connect(name="")))


@pytest.mark.parametrize(
    ("api", "fault"),
    [
        ("anthropic", Fault(400, "Your credit balance is too low to access the Anthropic API.")),
        ("anthropic", Fault(400, "You have reached your specified workspace API usage limits.")),
        ("google", Fault(429, "Your prepayment credits are depleted.")),
        ("responses", Fault(429, "You exceeded your current quota.", "insufficient_quota")),
    ],
)
async def test_an_account_without_credit_is_an_outage(server, connect, fault):
    server.queue("Rook", fault)
    error = await failure(connect())
    assert error.outage and "no credit" in str(error)


@only("anthropic", "google")
async def test_a_limit_above_the_models_own_names_the_most(server, connect):
    server.most_output = 2048
    error = await failure(connect())
    assert (type(error), error.most) == (LimitTooHigh, 2048)


async def test_what_cannot_be_sent_is_refused_without_a_call(server, connect):
    model = connect()
    assert "logprobs" in (await failure(model, options=replace(OPTIONS, logprobs=True))).objection
    assert type(await failure(model, [Message("user", (File("image/x-unheard-of", b"?"),))])) is Refused
    assert server.calls == []


async def test_a_server_that_is_down_or_is_something_else_fails_plainly(server, connect):
    async def hang_up(request):
        request.transport.abort()
        return web.Response()

    replies = [web.Response(text="<html>", content_type="text/html"), web.json_response({}), web.json_response([1])]
    replies += [web.Response(status=302, headers={"Location": server.url})]

    async def reply(request):
        return replies.pop(0) if replies else await hang_up(request)

    other, app = OnLoopback(), web.Application()
    app.router.add_post("/{path:.*}", reply)
    await other.listen(app)
    model = connect(base_url=f"http://{other.host}")

    *odd, moved, broken = [await failure(model) for _ in range(5)]
    await other.close()

    assert all(isinstance(error, Passing) and "not an answer" in str(error) for error in odd)
    assert moved.outage and "HTTP 302" in str(moved)
    assert isinstance(broken, Unanswered) and "broke off" in str(broken)
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        down = await failure(connect(base_url=f"http://127.0.0.1:{closed.getsockname()[1]}"))
    assert down.outage and "cannot be reached" in str(down)


async def test_requests_run_side_by_side_and_can_be_cancelled(server, connect):
    model, held = connect(), Held(text("Late."))
    server.queue("Rook", held, Fault(429))
    slow = asyncio.create_task(model.request(ASKED, [], OPTIONS))
    await held.reached.wait()

    assert isinstance(await failure(model), Busy)
    slow.cancel()
    with pytest.raises(asyncio.CancelledError):
        await slow


async def test_only_the_profile_says_where_a_request_goes_and_what_it_carries(api, server, connect, monkeypatch):
    keys = ["ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN", "GOOGLE_API_KEY", "GEMINI_API_KEY", "GOOGLE_CLOUD_PROJECT"]
    keys += ["OPENAI_API_KEY", "OPENAI_ADMIN_KEY", "OPENAI_ORG_ID", "OPENAI_PROJECT_ID", "GOOGLE_GENAI_API_VERSION"]
    for name in keys:
        monkeypatch.setenv(name, "ambient")
    for name in ("ANTHROPIC_BASE_URL", "GOOGLE_GEMINI_BASE_URL", "OPENAI_BASE_URL"):
        monkeypatch.setenv(name, f"http://{server.host}/ambient")
    for name in ("ANTHROPIC_CUSTOM_HEADERS", "OPENAI_CUSTOM_HEADERS"):
        monkeypatch.setenv(name, "Authorization: Bearer ambient\nX-Team: ambient")
    monkeypatch.setenv("GOOGLE_GENAI_USE_VERTEXAI", "true")
    address = {"anthropic": f"{server.url}/v1", "google": f"http://{server.host}"}.get(api, server.url)
    extra = {"serviceTier" if api == "google" else "service_tier": "flex"}

    await connect(base_url=f"{address}?v=1", headers={"X-Gate": "open"}, extra_body=extra).request(ASKED, [], OPTIONS)
    server.key = None
    await connect(api_key="").request(ASKED, [], OPTIONS)

    keyed, keyless = (call.body for call in server.calls)
    assert "ambient" not in str([*keyed.headers.values(), *keyless.headers.values()])
    assert (keyed.headers["X-Gate"], keyed.query) == ("open", {"v": "1"})
    assert extra.items() <= keyed.sent.items()


@only("responses")
async def test_openai_sends_tools_from_chat_completions_to_responses(server):
    body = {"model": server.name, "messages": [{"role": "user", "content": "Hello."}]}
    tools = [{"type": "function", "function": {"name": "search", "parameters": SEARCH.schema}}]
    async with httpx.AsyncClient(headers={"Authorization": f"Bearer {server.key}"}, verify=False) as http:
        extras = {"max_tokens": 99}, {"temperature": 0}, {"tools": tools}, {"max_completion_tokens": 99}
        replies = [await http.post(f"{server.url}/chat/completions", json=body | extra) for extra in extras]

    assert [reply.status_code for reply in replies] == [400, 400, 400, 200]
    assert "use /v1/responses" in replies[2].text


@only("google")
async def test_geminis_compatible_endpoint_hides_reasoning_and_wants_its_signature(server):
    tools = [{"type": "function", "function": {"name": "search", "parameters": SEARCH.schema}}]
    async with httpx.AsyncClient(headers={"Authorization": f"Bearer {server.key}"}, verify=False) as http:

        async def post(*messages):
            body = {"model": server.name, "tools": tools, "messages": [{"role": "user", "content": "Go."}, *messages]}
            return (await http.post(f"{server.compatible_url}/chat/completions", json=body)).json()

        first = await post()
        message, usage = first["choices"][0]["message"], first["usage"]
        result = {"role": "tool", "tool_call_id": message["tool_calls"][0]["id"], "content": "Found."}
        assert usage["total_tokens"] == server.billed > usage["prompt_tokens"] + usage["completion_tokens"]
        assert "choices" in await post(message, result)
        del message["tool_calls"][0]["extra_content"]
        assert "missing a thought_signature" in (await post(message, result))[0]["error"]["message"]


async def test_the_listing_names_the_model_and_its_window(api, server):
    from crows.models.catalogue import list_models

    async with httpx.AsyncClient(verify=False) as http:
        listed = await list_models(Profile(server.url, server.key, api=api), http)

    [own] = [one for one in listed if one.name == server.name]
    assert api == "responses" or own.window == server.window
