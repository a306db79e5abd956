import asyncio
import threading

from gdcore.ui.turns import Turns


def test_a_typed_value_waits_behind_one_drag_only_and_slow_work_steps_aside():
    async def crowd():
        turns, begun, finish = Turns(), [], threading.Event()

        def take(name, work=lambda: None):
            begin = lambda: begun.append(name) or work  # noqa: E731
            return asyncio.create_task(turns.take(begin, dragging=name == "drag"))

        slow = take("slow", finish.wait)
        await asyncio.gather(take("drag"), take("drag"), take("drag"), take("typed"))
        assert not slow.done()
        finish.set()
        await slow
        return begun

    assert asyncio.run(crowd()) == ["slow", "drag", "typed", "drag", "drag"]
