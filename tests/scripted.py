"""A model on loopback that says what a test tells it to."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


class ScriptedModel:
    """Gives its replies in turn, and then the last one again. `requests` holds each body that it was sent."""

    def __init__(self):
        self.replies, self.requests = [], []
        model = self

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self):
                body = json.dumps(model.answer(json.loads(self.rfile.read(int(self.headers["content-length"])))))
                self.send_response(200)
                self.send_header("content-length", str(len(body)))
                self.end_headers()
                self.wfile.write(body.encode())

            def log_message(self, *_):
                pass

        self.server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server.server_port}/v1"
        threading.Thread(target=self.server.serve_forever, args=[0.01], daemon=True).start()

    def says(self, *replies):
        """The flags that reach it. A reply is text, data, or a function of the request. One ending in … is cut off."""
        self.replies = list(replies)
        return "--provider", "openai-compatible", "--base-url", self.url, "--model", "scripted"

    def answer(self, request):
        self.requests.append(request)
        reply = self.replies.pop(0) if len(self.replies) > 1 else self.replies[0]
        reply = reply(request) if callable(reply) else reply
        text = reply if isinstance(reply, str) else json.dumps(reply)
        choice = {
            "message": {"role": "assistant", "content": text},
            "finish_reason": "length" if text.endswith("…") else "stop",
        }
        return {"choices": [choice], "usage": {"prompt_tokens": 100, "completion_tokens": 10, "total_tokens": 110}}

    def prompt(self, call=-1):
        return "\n".join(message["content"] for message in self.requests[call]["messages"])
