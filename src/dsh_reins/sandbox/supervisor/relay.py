"""Standing between a command and a proxy, so that the host behind the proxy is judged like any other."""

import re
import socket
import threading
from collections.abc import Callable
from contextlib import suppress

Address = tuple[str, int]
Judge = Callable[[str, int], str | None]
"""Gives the host to pass on, or None to refuse."""

_LONGEST_HEAD = 64 << 10
_REQUEST = re.compile(
    rb"(?:CONNECT |[A-Z]+ (?P<scheme>https?)://(?:[^/@\s]*@)?)"
    rb"(?:\[(?P<six>[\da-fA-F:.]+)\]|(?P<host>[\w.-]+))(?::(?P<port>\d{1,5}))?(?P<rest>(?:[/?]\S*)?) HTTP/1\.[01]\r\n"
)
_KEEP_ALIVE = re.compile(rb"(?im)^(?:proxy-)?connection:(?!.*upgrade).*\n")
_FORBIDDEN = b"HTTP/1.1 403 Blocked by the Reins sandbox\r\nContent-Length: 0\r\nConnection: close\r\n\r\n"
_SOCKS5, _SOCKS_PASSWORD, _SOCKS_CONNECT = 5, 2, 1
_SOCKS_V4, _SOCKS_NAME = 1, 3
_SOCKS_NOT_ALLOWED = b"\x05\x02\x00\x01" + bytes(6)


def listen(serve: Callable[[socket.socket], None]) -> int:
    """Serve each connection to a new loopback port on a thread of its own. Gives the port."""
    server = socket.create_server(("127.0.0.1", 0), backlog=512)

    def serve_one(client: socket.socket) -> None:
        with client, suppress(OSError):
            serve(client)

    def accept() -> None:
        while True:
            threading.Thread(target=serve_one, args=(server.accept()[0],), daemon=True).start()

    threading.Thread(target=accept, daemon=True).start()
    return int(server.getsockname()[1])


def read_exactly(source: socket.socket, size: int) -> bytes:
    data = source.recv(size, socket.MSG_WAITALL) if size else b""
    if len(data) < size:
        raise ConnectionResetError
    return data


def join(client: socket.socket, server: socket.socket) -> None:
    """Copy both ways until both sides are done, then close the server's."""

    def copy(source: socket.socket, target: socket.socket) -> None:
        with suppress(OSError):
            target.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            while data := source.recv(1 << 18):
                target.sendall(data)
        with suppress(OSError):
            target.shutdown(socket.SHUT_WR)

    with server:
        back = threading.Thread(target=copy, args=(server, client), daemon=True)
        back.start()
        copy(client, server)
        back.join()


def proxy(client: socket.socket, upstream: Address | None, judge: Judge) -> None:
    """Serve one client of an HTTP or SOCKS5 proxy. With no upstream, we are the HTTP proxy."""
    first = client.recv(1, socket.MSG_PEEK)
    if upstream and first == bytes([_SOCKS5]):
        _socks(client, upstream, judge)
    elif first.isupper():
        _http(client, upstream, judge)
    elif upstream and first and judge(*upstream):  # TLS hides the host, so the whole proxy is judged.
        join(client, socket.create_connection(upstream))


def _http(client: socket.socket, upstream: Address | None, judge: Judge) -> None:
    received = b""
    while b"\r\n\r\n" not in received:
        if len(received) > _LONGEST_HEAD or not (more := client.recv(_LONGEST_HEAD)):
            return None
        received += more
    head, _, body = received.partition(b"\r\n\r\n")
    head += b"\r\n"
    if not (request := _REQUEST.match(head)):
        return client.sendall(_FORBIDDEN)
    port = int(request["port"] or (80 if request["scheme"] == b"http" else 443))
    if not (host := judge((request["host"] or request["six"]).decode().lower(), port)):
        return client.sendall(_FORBIDDEN)
    server = socket.create_connection(upstream or (host, port))
    if request["scheme"]:  # A further request on this connection could name another host.
        head = _KEEP_ALIVE.sub(b"", head) + b"Connection: close\r\n"
    if upstream:
        server.sendall(head + b"\r\n" + body)
    elif request["scheme"]:
        method, path = head.partition(b" ")[0], b"/" + request["rest"].removeprefix(b"/")
        server.sendall(b"%s %s%s\r\n%s" % (method, path, head[request.end("rest") :], body))
    else:
        client.sendall(b"HTTP/1.1 200 Connection established\r\n\r\n")
        server.sendall(body)
    return join(client, server)


def _socks(client: socket.socket, upstream: Address, judge: Judge) -> None:
    def counted() -> bytes:
        size = read_exactly(client, 1)
        return size + read_exactly(client, size[0])

    with socket.create_connection(upstream) as server:
        server.sendall(read_exactly(client, 1) + counted())
        client.sendall(chosen := read_exactly(server, 2))
        if chosen[1] == _SOCKS_PASSWORD:
            server.sendall(read_exactly(client, 1) + counted() + counted())
            client.sendall(read_exactly(server, 2))
        _, command, _, kind = read_exactly(client, 4)
        if kind == _SOCKS_NAME:
            named = counted()[1:].decode("ascii", "replace").lower()
        elif kind == _SOCKS_V4:
            named = socket.inet_ntoa(read_exactly(client, 4))
        else:
            named = socket.inet_ntop(socket.AF_INET6, read_exactly(client, 16))
        port = read_exactly(client, 2)
        if command != _SOCKS_CONNECT or not (host := judge(named, int.from_bytes(port))):
            return client.sendall(_SOCKS_NOT_ALLOWED)
        server.sendall(bytes([_SOCKS5, _SOCKS_CONNECT, 0, _SOCKS_NAME, len(host.encode())]) + host.encode() + port)
        return join(client, server)
