"""A slow network link on loopback: a TCP relay with a rate and a round trip."""

import socket
import time
from contextlib import suppress
from queue import SimpleQueue
from threading import Thread

PACKET = 4096  # bytes


class Link:
    """Connections to `port` go on to the given one. Its queue has no limit, like a home router's.

    `bits` a second, in each direction, and the `round_trip` in seconds may change at any time.
    """

    def __init__(self, port):
        self.bits, self.round_trip = float("inf"), 0
        self.carried = {"up": 0, "down": 0}  # bytes
        self.free_at = {"up": 0, "down": 0}
        self.listener = socket.create_server(("127.0.0.1", 0))
        self.port = self.listener.getsockname()[1]
        Thread(target=self.accept, args=(port,), daemon=True).start()

    def close(self):
        self.listener.close()

    def accept(self, port):
        with suppress(OSError):
            while True:
                near, far = self.listener.accept()[0], socket.create_connection(("127.0.0.1", port))
                for source, sink, way in (near, far, "up"), (far, near, "down"):
                    sink.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                    queue = SimpleQueue()
                    Thread(target=self.take, args=(source, queue, way), daemon=True).start()
                    Thread(target=self.deliver, args=(sink, queue), daemon=True).start()

    def take(self, source, queue, way):
        with suppress(OSError):
            while data := source.recv(PACKET if self.bits < float("inf") else 1 << 20):
                self.carried[way] += len(data)
                start = max(self.free_at[way], time.monotonic())
                self.free_at[way] = start + 8 * len(data) / self.bits
                queue.put((self.free_at[way] + self.round_trip / 2, data))
        queue.put((0, b""))

    def deliver(self, sink, queue):
        with suppress(OSError), sink:
            while (packet := queue.get())[1]:
                time.sleep(max(packet[0] - time.monotonic(), 0))
                sink.sendall(packet[1])
            sink.shutdown(socket.SHUT_RDWR)
