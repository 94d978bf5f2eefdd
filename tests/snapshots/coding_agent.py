"""A coding agent over ACP that saves its prompt in the file that it is given, and mends login.txt."""

import json
import sys
from pathlib import Path

RESULTS = {
    "initialize": {"protocolVersion": 1},
    "session/new": {"sessionId": "one"},
    "session/prompt": {"stopReason": "end_turn"},
}

if __name__ == "__main__":
    for request in map(json.loads, sys.stdin):
        if request["method"] == "session/prompt":
            Path(sys.argv[1]).write_text("\n".join(part["text"] for part in request["params"]["prompt"]), "utf-8")
            Path("login.txt").write_text("fixed\n")
        print(json.dumps({"jsonrpc": "2.0", "id": request["id"], "result": RESULTS[request["method"]]}), flush=True)
