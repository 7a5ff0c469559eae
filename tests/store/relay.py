"""A relay on loopback in front of PostgreSQL, which can freeze or lose a commit or its answer."""

import re
import select
import socket
from contextlib import suppress
from socketserver import BaseRequestHandler, ThreadingTCPServer
from threading import Event, Thread

from tests.support.postgres import postgres


class _Link(BaseRequestHandler):
    def handle(self):
        relay, client = self.server, self.request
        wrote = False
        with suppress(OSError), socket.create_connection(("127.0.0.1", postgres().port)) as server:
            while relay.flowing.wait() and not relay.is_down:
                source = select.select([client, server], [], [])[0][0]
                data = source.recv(65536)
                relay.flowing.wait()
                wrote = wrote or re.search(rb"(INSERT|DELETE|UPDATE) \d", data)
                if b"COMMIT\0" in data and (wrote or relay.even_of_a_read):
                    if source is client and relay.hold_a_commit:
                        relay.hold_a_commit = False
                        client.shutdown(socket.SHUT_RDWR)
                        server.recv(1)  # The server thinks that the client is still there.
                        return
                    if source is server and relay.lose_a_commit:
                        relay.lose_a_commit, relay.is_down = False, relay.then_go_down
                        return
                if source is server and (b"COMMIT\0" in data or b"ROLLBACK\0" in data):
                    wrote = False
                if not data:
                    return
                (server if source is client else client).sendall(data)


class Relay(ThreadingTCPServer):
    daemon_threads = True

    def __init__(self, test, url):
        super().__init__(("127.0.0.1", 0), _Link)
        self.url = url.replace(f":{postgres().port}/", f":{self.server_address[1]}/")
        self.lose_a_commit = self.hold_a_commit = self.even_of_a_read = False
        self.then_go_down = self.is_down = False
        self.flowing = Event()
        self.flowing.set()
        Thread(target=self.serve_forever, args=[0.01], daemon=True).start()
        for cleanup in self.server_close, self.shutdown, self.flowing.set:
            test.addCleanup(cleanup)
