"""Real servers on loopback."""

import os
import shutil
import socket
import subprocess
import threading
import time
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest


@dataclass
class Reply:
    body: bytes | str = b""
    status: int = 200
    headers: dict = field(default_factory=dict)
    delay: float = 0


class Site(ThreadingHTTPServer):
    """Serves `pages`, a dict from path to HTML or to a Reply, and notes what was asked for."""

    request_queue_size = 256

    def __init__(self, pages, delay=0):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.pages, self.delay, self.asked, self.visits = pages, delay, [], []
        self.url = f"http://127.0.0.1:{self.server_port}"
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def urls(self, paths=None):
        return [self.url + path for path in (self.pages if paths is None else paths)]

    def handle_error(self, request, client_address):
        pass  # a stopped crawl hangs up


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.asked.append(self.path)
        self.server.visits.append((time.monotonic(), self.headers))
        reply = self.server.pages.get(self.path, Reply("<p>Not found</p>", 404))
        reply = reply if isinstance(reply, Reply) else Reply(reply)
        if (tag := reply.headers.get("ETag")) and tag == self.headers["If-None-Match"]:
            reply = Reply(status=304)
        time.sleep(reply.delay or self.server.delay)
        body = reply.body.encode() if isinstance(reply.body, str) else reply.body
        self.send_response(reply.status)
        headers = {"Content-Type": "text/html", "Content-Length": len(body)} | reply.headers
        for name, value in headers.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *args):
        pass


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def wait_for(condition, seconds=40):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "waited too long"
        time.sleep(0.02)
    return result


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def program(*names):
    """Return a program's path. Without it a test is skipped, but never in CI."""
    path = next(filter(None, map(shutil.which, names)), None)
    if not path:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{names[0]} is not installed")
    return path


class Redis:
    PASSWORD = "hush-hush-42"

    def __init__(self, folder):
        self.port = free_port()
        self.url = f"redis://:{self.PASSWORD}@127.0.0.1:{self.port}/0"
        self._command = [program("redis-server"), "--port", str(self.port), "--bind", "127.0.0.1"]
        self._command += ["--requirepass", self.PASSWORD, "--save", "", "--dir", str(folder)]
        self.start()

    def start(self):
        self.process = subprocess.Popen(self._command, stdout=subprocess.DEVNULL)
        wait_for(lambda: is_listening(self.port))

    def stop(self):
        self.process.kill()
        self.process.wait()
