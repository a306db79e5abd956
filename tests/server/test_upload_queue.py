import asyncio

from gdcore.server.upload_queue import UploadQueue


def test_large_uploads_wait_for_each_other_and_small_ones_for_nobody():
    async def upload_all(sizes):
        begun, finish = [], asyncio.Event()

        async def app(scope, receive, send):
            begun.append(scope["size"])
            await finish.wait()

        gate = UploadQueue(app)
        scopes = [
            {"method": "PUT", "size": size, "headers": [(b"content-length", b"%d000000" % size)]}
            for size in sizes
        ]
        uploads = asyncio.gather(*(gate(scope, None, None) for scope in scopes))
        await asyncio.sleep(0.01)
        at_first = list(begun)
        finish.set()
        await uploads
        return at_first, begun, gate.arriving

    assert asyncio.run(upload_all([90, 100, 80, 1])) == ([90, 100, 1], [90, 100, 1, 80], {})
