import asyncio
import socket
from concurrent.futures import ThreadPoolExecutor

from tornado.netutil import bind_sockets
from tornado.tcpserver import TCPServer

from smoothlab.dashboard.server import balancing


class Worker(TCPServer):
    def __init__(self, listener, pages, arrivals):
        super().__init__()
        self.pages, self.arrivals = [None] * pages, arrivals
        balancing.accept_in_turn(self, listener.dup(), self.pages)

    def handle_stream(self, stream, address):
        stream.close()
        self.pages.append(None)
        self.arrivals.put_nowait(None)


def test_the_worker_with_fewer_pages_takes_the_next_visitor():
    # The fuller worker's turn is so far off that no pause of the machine can bring it first.
    async def arrive():
        [listener], arrivals = bind_sockets(0, "127.0.0.1"), asyncio.Queue()
        workers = [Worker(listener, pages, arrivals) for pages in (1_000_000, 0)]
        for _ in range(6):
            with socket.create_connection(listener.getsockname()):
                await asyncio.wait_for(arrivals.get(), 60)
        listener.close()
        return [len(worker.pages) for worker in workers]

    with ThreadPoolExecutor(1) as thread:
        assert thread.submit(asyncio.run, arrive()).result() == [1_000_000, 6]
