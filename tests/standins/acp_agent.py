"""A small real ACP agent. It runs its task's lines that start with "$ ", and asks first for those with "? ".

Given --sign-in, it works only after `authenticate`. Its methods are those of codex-acp, whose two editions mark a key
in different ways: `--sign-in env_var` and `--sign-in api-key`. Asked for the method that opens a browser, it dies.
"""

import asyncio
import os
import re
import subprocess
import sys

import acp
from acp import schema

OPTIONS = [
    schema.PermissionOption(option_id=f"id-{kind}", name=kind, kind=kind)
    for kind in ("allow_always", "reject_once", "allow_once")
]
METHODS = {
    "env_var": [
        {"id": "chatgpt", "name": "Log in"},
        {"id": "other-key", "name": "A key", "type": "env_var", "vars": [{"name": "OTHER_KEY"}]},
        {"id": "agent-key", "name": "A key", "type": "env_var", "vars": [{"name": "AGENT_KEY"}]},
    ],
    "api-key": [{"id": "chatgpt", "name": "Log in"}, {"id": "agent-key", "name": "A key", "_meta": {"api-key": {}}}],
    "unmarked": [{"id": "chatgpt", "name": "Log in"}, {"id": "agent-key", "name": "A key"}],
}


class Agent:
    methods = METHODS[sys.argv[2]] if sys.argv[1:2] == ["--sign-in"] else ()
    signed_in = not methods

    def on_connect(self, client):
        self.client = client

    async def initialize(self, protocol_version, **more):
        return {"protocolVersion": acp.PROTOCOL_VERSION, "authMethods": self.methods}  # the SDK's types lack `vars`

    async def authenticate(self, method_id, **more):
        if method_id == "chatgpt":
            sys.exit("A browser was opened.")
        if method_id != "agent-key" or "AGENT_KEY" not in os.environ:
            raise acp.RequestError.internal_error({"details": "the key is not set"})
        self.signed_in = True

    async def new_session(self, cwd, **more):
        if not self.signed_in:
            raise acp.RequestError.auth_required()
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
