"""A real MCP server on stdio with 117 tools, whose schemas are as long as a code host's."""

from itertools import product
from typing import Annotated

from mcp.server import MCPServer
from mcp.types import ToolAnnotations
from pydantic import Field

VERBS = ("get", "list", "search", "create", "update", "delete", "lock", "label", "watch")
THINGS = ("issue", "pull", "branch", "release", "tag", "commit", "gist", "run", "alert", "team", "note", "page", "key")
Detail = Annotated[str, Field(description="One of the things that this call can be narrowed by. " * 4)]

server = MCPServer("forge")


def add(verb, thing):
    def tool(owner: Detail, repo: Detail = "", since: Detail = "", order: Detail = "") -> str:
        return f"Did {verb} {thing} for {owner}."

    about = f"{verb.title()} a {thing} of a repository. " + "It needs the right scope, and a short note about why. " * 4
    server.add_tool(tool, f"{verb}_{thing}", description=about, annotations=ToolAnnotations(read_only_hint=True))


if __name__ == "__main__":
    for pair in product(VERBS, THINGS):
        add(*pair)
    server.run()
