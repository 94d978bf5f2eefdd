"""What servers on a user's own machine have in common: no key, a small window, and one call at a time."""

import asyncio

from tests.standins.providers.service import Service


class LocalService(Service):
    window = 4096  # as the model is loaded, which is far less than it was trained for
    trained_window = 40_960
    sees = False

    def __init__(self, *arguments, **options):
        super().__init__(*arguments, **options)
        self.loaded = False  # until the first call
        self.most_sent_at_once = 0  # `most_at_once` counts only calls that run, and this adds those that wait
        self._sent = 0
        self._slot = asyncio.Lock()

    async def _run(self, call):
        self.loaded = True
        self._sent += 1
        self.most_sent_at_once = max(self.most_sent_at_once, self._sent)
        try:
            async with self._slot:
                return await super()._run(call)
        finally:
            self._sent -= 1

    def _usage(self, call, tokens):
        return {"prompt_tokens": tokens.read, "completion_tokens": tokens.output, "total_tokens": tokens.total}
