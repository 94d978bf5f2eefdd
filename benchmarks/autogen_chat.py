"""The same lists through AutoGen: a SelectorGroupChat, and a plain fan-out, which does no triage and no review.

It runs in an environment of its own (`make bench-autogen`), against an endpoint like our stand-in: 200 ms a call, and
about 250 characters a result.
"""

import asyncio
import itertools
import json
import time

from aiohttp import web
from autogen_agentchat.agents import AssistantAgent
from autogen_agentchat.conditions import MaxMessageTermination
from autogen_agentchat.teams import SelectorGroupChat
from autogen_ext.models.openai import OpenAIChatCompletionClient

DELAY, CONCURRENCY = 0.2, 8
JOBS = {"Rook": "Research", "Quill": "Writing", "Chough": "Plans", "Jackdaw": "Code"}
RESULT = "A first version of the note, in plain words. " * 5 + "It ends with what to do."
ABILITIES = {
    "vision": False,
    "function_calling": True,
    "json_output": True,
    "structured_output": True,
    "family": "unknown",
}


class Endpoint:
    def __init__(self) -> None:
        self.calls = self.characters = 0
        self._speakers = itertools.cycle(JOBS)

    async def answer(self, request: web.Request) -> web.Response:
        prompt = "\n".join(message["content"] for message in json.loads(await request.read())["messages"])
        self.calls, self.characters = self.calls + 1, self.characters + len(prompt)
        await asyncio.sleep(DELAY)
        text = next(self._speakers) if "select the next role" in prompt else RESULT
        choice = {"index": 0, "finish_reason": "stop", "message": {"role": "assistant", "content": text}}
        usage = {"prompt_tokens": len(prompt) // 4, "completion_tokens": len(text) // 4, "total_tokens": 0}
        return web.json_response({"id": "1", "created": 0, "model": "stand-in", "choices": [choice], "usage": usage})


def agent(name: str, client: OpenAIChatCompletionClient) -> AssistantAgent:
    return AssistantAgent(
        name, client, description=JOBS[name], system_message=f"You are {name}. Do the next open task."
    )


async def group_chat(tasks: list[str], client: OpenAIChatCompletionClient) -> None:
    end = MaxMessageTermination(len(tasks) + 1)
    team = SelectorGroupChat([agent(name, client) for name in JOBS], client, termination_condition=end)
    await team.run(task="\n".join(tasks))


async def fan_out(tasks: list[str], client: OpenAIChatCompletionClient) -> None:
    slots = asyncio.Semaphore(CONCURRENCY)

    async def one(task: str) -> None:
        async with slots:
            await agent("Quill", client).run(task=task)

    await asyncio.gather(*map(one, tasks))


async def main() -> None:
    print("| Way | Items | Calls | Prompt characters | Seconds |\n|---|---|---|---|---|")
    for (name, way), size in itertools.product([("SelectorGroupChat", group_chat), ("Fan-out", fan_out)], (20, 200)):
        endpoint, app = Endpoint(), web.Application(client_max_size=50_000_000)
        app.router.add_post("/v1/chat/completions", endpoint.answer)
        runner = web.AppRunner(app)
        await runner.setup()
        await web.TCPSite(runner, "127.0.0.1", 0).start()
        url = f"http://127.0.0.1:{runner.addresses[0][1]}/v1"
        client = OpenAIChatCompletionClient(model="stand-in", base_url=url, api_key="none", model_info=ABILITIES)
        began = time.perf_counter()
        await way([f"- Write a short note about topic number {number}" for number in range(size)], client)
        print(f"| {name} | {size} | {endpoint.calls} | {endpoint.characters:,} | {time.perf_counter() - began:.1f} |")
        await client.close()
        await runner.cleanup()


if __name__ == "__main__":
    asyncio.run(main())
