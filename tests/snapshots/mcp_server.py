"""An MCP server with a tool that reads and one that acts. It needs no SDK, and so starts at once."""

import json
import sys

SCHEMA = {
    "type": "object",
    "properties": {"room": {"type": "string", "description": "Which room"}, "floor": {"type": "integer"}},
    "required": ["room"],
}
TOOLS = [
    {
        "name": "look",
        "description": "Show the bookings of a room. " * 5,
        "inputSchema": SCHEMA,
        "annotations": {"readOnlyHint": True},
    },
    {"name": "reserve", "description": "Reserve a room.", "inputSchema": SCHEMA},
]


def answer(method, params):
    if method == "initialize":
        about = {"name": "rooms", "version": "1"}
        return {"result": {"protocolVersion": params["protocolVersion"], "capabilities": {}, "serverInfo": about}}
    if method == "tools/list":
        return {"result": {"tools": TOOLS}}
    if method == "tools/call":
        text = "Free. " + "caw " * 2000 if params["name"] == "look" else f"Reserved {json.dumps(params['arguments'])}"
        return {"result": {"content": [{"type": "text", "text": text}]}}
    return {"error": {"code": -32601, "message": "Method not found"}}


if __name__ == "__main__":
    for request in map(json.loads, sys.stdin):
        if "id" in request:
            reply = answer(request["method"], request.get("params"))
            print(json.dumps({"jsonrpc": "2.0", "id": request["id"], **reply}), flush=True)
