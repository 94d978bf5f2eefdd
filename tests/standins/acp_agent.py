"""A small real ACP agent. It runs its task's lines that start with "$ ", and asks first for those with "? "."""

import asyncio
import re
import subprocess

import acp
from acp import schema

OPTIONS = [
    schema.PermissionOption(option_id=f"id-{kind}", name=kind, kind=kind)
    for kind in ("allow_always", "reject_once", "allow_once")
]


class Agent:
    def on_connect(self, client):
        self.client = client

    async def initialize(self, protocol_version, **more):
        return schema.InitializeResponse(protocol_version=acp.PROTOCOL_VERSION)

    async def new_session(self, cwd, **more):
        self.folder = cwd
        return schema.NewSessionResponse(session_id="one")

    async def prompt(self, session_id, prompt, **more):
        said = []
        for number, (mark, line) in enumerate(re.findall(r"^([$?]) (.*)", prompt[0].text, re.M)):
            start = schema.ToolCallStart(tool_call_id=str(number), title="Run", raw_input={"sh": line})
            await self.client.session_update(session_id, start)
            if mark == "?":
                call = schema.ToolCallUpdate(tool_call_id=str(number))
                answer = await self.client.request_permission(session_id, tool_call=call, options=OPTIONS)
                if getattr(answer.outcome, "option_id", None) != "id-allow_once":
                    said.append("\nESCALATE: I was not allowed to. What now?")
                    break
            said.append(subprocess.run(line, shell=True, cwd=self.folder, capture_output=True, text=True).stdout)
        await self.client.session_update(
            session_id, schema.AgentMessageChunk(content=schema.TextContentBlock(text="".join(said)))
        )
        return schema.PromptResponse(stop_reason="end_turn")


if __name__ == "__main__":
    asyncio.run(acp.run_agent(Agent()))
