"""A relay on loopback in front of PostgreSQL, which can freeze or lose a commit's answer."""

import select
import socket
from contextlib import suppress
from socketserver import BaseRequestHandler, ThreadingTCPServer
from threading import Event, Thread

from tests.support.postgres import postgres


class _Link(BaseRequestHandler):
    def handle(self):
        relay, client = self.server, self.request
        with suppress(OSError), socket.create_connection(("127.0.0.1", postgres().port)) as server:
            while relay.flowing.wait():
                source = select.select([client, server], [], [])[0][0]
                data = source.recv(65536)
                relay.flowing.wait()
                if source is server and relay.lose_a_commit and b"COMMIT" in data:
                    relay.lose_a_commit = False
                    return
                if not data:
                    return
                (server if source is client else client).sendall(data)


class Relay(ThreadingTCPServer):
    daemon_threads = True

    def __init__(self, test, url):
        super().__init__(("127.0.0.1", 0), _Link)
        self.url = url.replace(f":{postgres().port}/", f":{self.server_address[1]}/")
        self.lose_a_commit = False
        self.flowing = Event()
        self.flowing.set()
        Thread(target=self.serve_forever, args=[0.01], daemon=True).start()
        for cleanup in self.server_close, self.shutdown, self.flowing.set:
            test.addCleanup(cleanup)
