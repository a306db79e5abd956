"""Makes visitors' replies one at a time, since many threads would fight over the interpreter."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext

LONGEST = 0.02  # seconds; longer work goes on beside the next, since most of it is compiled
MOST_THREADS = 1000  # nearly all of which would only be waiting: see page/limits.py


class ReplyQueue:
    def __init__(self) -> None:
        self.threads = ThreadPoolExecutor(MOST_THREADS, "reply")
        self.queue, self.drags = asyncio.Lock(), asyncio.Lock()

    async def run[Result](self, work: Callable[[], Result], dragging: bool) -> Result:
        """Returns the result of `work`, which runs in a thread when its turn comes.

        Drags join the queue one at a time, so that a typed value never waits behind many.
        """
        async with self.drags if dragging else nullcontext(), self.queue:
            result = asyncio.get_running_loop().run_in_executor(self.threads, work)
            try:
                await asyncio.wait([result], timeout=LONGEST)
            except asyncio.CancelledError:
                result.cancel()  # nobody is left to hear how it ends
                raise
        return await result
