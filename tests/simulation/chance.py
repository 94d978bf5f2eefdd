"""The one source of chance, so that a seed always plays out in the same way."""

import asyncio
import itertools
import random


class Dice(random.Random):
    def __init__(self, seed):
        super().__init__(seed)
        self._numbers = itertools.count()

    def new_number(self):
        """Every text and gesture has its own, so one that comes twice shows."""
        return str(next(self._numbers))

    async def dawdle(self):
        for _ in range(self.randrange(6)):
            await asyncio.sleep(0)


class LoopWithoutThreads(asyncio.SelectorEventLoop):
    """A thread ends when the system lets it, so what would go to one is run in its turn."""

    def run_in_executor(self, executor, function, *arguments):
        done = self.create_future()

        def run():
            try:
                if not done.cancelled():
                    done.set_result(function(*arguments))
            except Exception as error:
                done.set_exception(error)

        self.call_soon(run)
        return done
