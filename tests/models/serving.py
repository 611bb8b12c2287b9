"""A loopback server that gives prepared replies, and the means to ask it."""

import json
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

from reason.models.connecting import connect
from reason_contracts.budget import Meter
from reason_contracts.config import Run
from reason_contracts.generation import Message, Prompt

KEY = "sk-Test-0123456789abcdef"
SCHEMA = {"type": "object"}
PROMPT = Prompt("Be brief.", (Message("user", "Hello"),), SCHEMA, 50, seed=7)


def chat(text="hi", ending="stop", **usage):
    return {"choices": [{"message": {"content": text}, "finish_reason": ending}], "usage": usage}


def error(status, message="no", headers=None):
    return status, {"error": {"message": message}}, headers or {}


def model_for(provider, model="m", **run):
    settings = Run(provider, model, **run)
    return connect(settings, Meter(settings))


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["content-length"] or 0)) or "null")
        self.server.requests.append(SimpleNamespace(path=self.path, headers=self.headers, body=body))
        reply = self.server.replies.pop(0)
        with suppress(OSError):
            if callable(reply):
                return reply(self)
            status, body, headers = reply if isinstance(reply, tuple) else (200, reply, {})
            self.send_response(status)
            for header in headers.items():
                self.send_header(*header)
            self.end_headers()
            self.wfile.write(body if isinstance(body, bytes) else json.dumps(body).encode())
        return None

    def do_GET(self):
        self.do_POST()

    def log_message(self, *_):
        pass


class Server(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url, self.requests, self.replies = f"http://127.0.0.1:{self.server_port}/v1", [], []
        threading.Thread(target=self.serve_forever, args=[0.005], daemon=True).start()

    def ask(self, *replies, provider="openai-compatible", **run):
        self.replies += replies
        return model_for(provider, base_url=self.url, **run).complete(PROMPT)
