import asyncio
import threading

from gdcore.server.reply_queue import ReplyQueue


def test_a_typed_value_waits_behind_one_drag_only_and_slow_work_steps_aside():
    async def crowd():
        queue, begun, finish = ReplyQueue(), [], threading.Event()

        def take(name, work=lambda: None):
            turn = queue.run(lambda: begun.append(name) or work(), dragging=name == "drag")
            return asyncio.create_task(turn)

        slow = take("slow", finish.wait)
        await asyncio.gather(take("drag"), take("drag"), take("drag"), take("typed"))
        assert not slow.done()
        finish.set()
        await slow
        return begun

    assert asyncio.run(crowd()) == ["slow", "drag", "typed", "drag", "drag"]
