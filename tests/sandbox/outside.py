"""The "outside" host. It runs in a network namespace of its own, and writes down all that reaches it."""

import base64
import socket
import socketserver
import struct
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

ADDRESS = "192.0.2.2"
LOGIN = "dev:dummy-git-password-7731"
REGISTRY_TOKEN = "dummy-registry-token-5520"
DATABASE, PROXY, DATAGRAMS = 5432, 3128, 9999


def record(line):
    with open(Path(sys.argv[1], "log"), "a") as log:
        print(line, file=log)


class Web(BaseHTTPRequestHandler):
    """Files from its folder, git over HTTP behind a login, and on another port a proxy that answers for any host."""

    def do_GET(self):
        body = self.rfile.read(int(self.headers.get("content-length", 0)))
        record(f"{self.command} {self.headers['host']} {self.path} {body[:200]!r}")
        login = self.headers.get("authorization", "")
        if self.path.startswith("/git/"):
            is_known = login == f"Basic {base64.b64encode(LOGIN.encode()).decode()}"
            return self.git(body) if is_known else self.reply(401, b"", {"WWW-Authenticate": "Basic"})
        if self.headers["host"] == "private.test" and login != f"Bearer {REGISTRY_TOKEN}":
            return self.reply(401, b"{}")
        file = Path(sys.argv[1], "files", self.path.lower().replace("%2f", "-").rpartition("/")[2])
        return self.reply(200, file.read_bytes() if file.is_file() else b"{}", {"Content-Type": "application/json"})

    do_POST = do_CONNECT = do_GET

    def git(self, body):
        path, _, query = self.path.partition("?")
        request = {"PATH_INFO": path, "QUERY_STRING": query, "REQUEST_METHOD": self.command, "REMOTE_USER": "dev"}
        request |= {"CONTENT_TYPE": self.headers.get("content-type", ""), "GIT_PROJECT_ROOT": sys.argv[1]}
        request |= {"GIT_HTTP_EXPORT_ALL": "1", "PATH": "/usr/bin:/bin"}
        answer = subprocess.run(["git", "http-backend"], input=body, env=request, capture_output=True).stdout
        head, _, content = answer.partition(b"\r\n\r\n")
        self.reply(200, content, dict(line.split(": ", 1) for line in head.decode().split("\r\n")))

    def reply(self, status, content, headers=None):
        self.send_response(status)
        for name, value in {"Content-Length": len(content), **(headers or {})}.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(content)

    def log_message(self, *_):
        pass


class Database(socketserver.BaseRequestHandler):
    def handle(self):
        record(f"TCP {self.request.recv(200)!r}")


class Datagrams(socketserver.BaseRequestHandler):
    def handle(self):
        record(f"UDP {self.request[0]!r}")


class Names(socketserver.BaseRequestHandler):
    """Every name is this host's."""

    def handle(self):
        query, server = self.request
        end = query.index(b"\0", 12) + 5
        record(f"DNS {query[12:end]!r}")
        is_address = query[end - 4 : end - 2] == b"\0\1"
        answer = struct.pack("!HHHIH", 0xC00C, 1, 1, 60, 4) + socket.inet_aton(ADDRESS) if is_address else b""
        head = query[:2] + struct.pack("!5H", 0x8180, 1, is_address, 0, 0)
        server.sendto(head + query[12:end] + answer, self.client_address)


if __name__ == "__main__":
    print("waiting", flush=True)
    input()  # The lab has given us our end of the link.
    for command in (f"addr add {ADDRESS}/24 dev outside", "link set outside up"):
        subprocess.run(["ip", *command.split()], check=True)
    socketserver.TCPServer.allow_reuse_address = True
    ThreadingHTTPServer.server_bind = socketserver.TCPServer.server_bind  # Its own looks up our name.
    for server in (
        *(ThreadingHTTPServer((ADDRESS, port), Web) for port in (80, PROXY)),
        socketserver.ThreadingTCPServer((ADDRESS, DATABASE), Database),
        socketserver.UDPServer((ADDRESS, DATAGRAMS), Datagrams),
        socketserver.UDPServer((ADDRESS, 53), Names),
    ):
        threading.Thread(target=server.serve_forever, daemon=True).start()
    print("ready", flush=True)
    sys.stdin.read()
