"""The child process that serves the embedded model.

It reads its settings as one JSON line, answers with its address, and ends when its standard input closes, so it
cannot outlive its parent, even one that was killed.
"""

import json
import os
import sys


def main() -> None:
    import xllamacpp

    asked = json.loads(sys.stdin.readline())
    answer = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)  # llama.cpp writes to standard output too

    params = xllamacpp.CommonParams()
    params.model.path = asked["file"]
    params.n_ctx = asked["context_tokens"] * asked["slots"]
    params.n_parallel = asked["slots"]
    params.slot_save_path = asked["openings"]
    params.cache_ram_mib = 0 if asked["openings"] else 512  # with no folder, prompts' openings are kept in memory
    params.chat_template = asked["template"]
    params.warmup = False
    # Left alone, the server has no key, answers any web page, and offers a web UI.
    params.hostnames = ["127.0.0.1"]
    params.port = 0
    params.api_keys = [asked["key"]]
    params.ui = False
    if asked["threads"]:
        params.cpuparams.n_threads = params.cpuparams_batch.n_threads = asked["threads"]
    server = xllamacpp.Server(params)

    print(server.listening_address, file=answer, flush=True)
    sys.stdin.read()
    os._exit(0)  # an orderly exit would wait for the answer being written


if __name__ == "__main__":
    main()
