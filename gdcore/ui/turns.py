"""Pictures are made in turn. Many threads at once would only fight over the interpreter."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext

LONGEST = 0.02  # seconds; longer work goes on beside the next, since most of it is compiled
MOST_THREADS = 1000  # nearly all of which would only be waiting: see page/limits.py


class Turns:
    def __init__(self) -> None:
        self.threads = ThreadPoolExecutor(MOST_THREADS, "picture")
        self.queue, self.drags = asyncio.Lock(), asyncio.Lock()

    async def take[Result](
        self, begin: Callable[[], Callable[[], Result]], dragging: bool
    ) -> Result:
        """Runs in a thread what `begin` gives when the turn comes.

        Drags join the queue one at a time, so that a typed value never waits behind many.
        """
        async with self.drags if dragging else nullcontext(), self.queue:
            work = asyncio.get_running_loop().run_in_executor(self.threads, begin())
            try:
                await asyncio.wait([work], timeout=LONGEST)
            except asyncio.CancelledError:
                work.cancel()  # nobody is left to hear how it ends
                raise
        return await work
