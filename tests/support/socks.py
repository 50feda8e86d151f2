"""A SOCKS 5 proxy on loopback. It knows names of its own, and leads each to a port on loopback."""

import socket
import threading
from contextlib import suppress
from socketserver import StreamRequestHandler, ThreadingTCPServer


class SocksProxy(ThreadingTCPServer):
    daemon_threads = True

    def __init__(self) -> None:
        super().__init__(("127.0.0.1", 0), _Tunnel)
        self.asked_for: list[str] = []
        self.url = f"socks5h://127.0.0.1:{self.server_address[1]}"
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def __exit__(self, *_: object) -> None:
        self.shutdown()
        self.server_close()


class _Tunnel(StreamRequestHandler):
    rbufsize = 0

    def handle(self) -> None:
        read = self.rfile.read
        read(read(2)[1])
        self.wfile.write(b"\5\0")
        is_a_name = read(4)[3] == 3
        self.server.asked_for.append(read(read(1)[0]).decode() if is_a_name else socket.inet_ntoa(read(4)))
        with socket.create_connection(("127.0.0.1", int.from_bytes(read(2)))) as target:
            self.wfile.write(b"\5\0\0\1" + bytes(6))
            threading.Thread(target=_pour, args=(self.connection, target), daemon=True).start()
            _pour(target, self.connection)


def _pour(source: socket.socket, sink: socket.socket) -> None:
    with suppress(OSError):
        while data := source.recv(65536):
            sink.sendall(data)
