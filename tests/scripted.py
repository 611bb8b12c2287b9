"""A model on loopback that says what a test tells it to."""

import json
import threading
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


class ScriptedModel:
    """Gives its replies in turn, and then the last one again. `requests` holds each body that it was sent."""

    def __init__(self):
        self.replies, self.requests = [], []
        model = self

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self):
                status, answer = model.answer(json.loads(self.rfile.read(int(self.headers["content-length"]))))
                body = json.dumps(answer)
                self.send_response(status)
                self.send_header("content-length", str(len(body)))
                self.end_headers()
                self.wfile.write(body.encode())

            def log_message(self, *_):
                pass

        self.server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server.server_port}/v1"
        threading.Thread(target=self.server.serve_forever, args=[0.01], daemon=True).start()

    def says(self, *replies):
        """The flags that reach it. A reply is text, data, a status or a function. Text ending in … is cut off."""
        self.replies = list(replies)
        return "--provider", "openai-compatible", "--base-url", self.url, "--model", "scripted"

    def answer(self, request):
        self.requests.append(request)
        reply = self.replies.pop(0) if len(self.replies) > 1 else self.replies[0]
        reply = reply(request) if callable(reply) else reply
        if isinstance(reply, HTTPStatus):
            return reply, {"error": {"message": reply.phrase}}
        text = reply if isinstance(reply, str) else json.dumps(reply)
        choice = {
            "message": {"role": "assistant", "content": text},
            "finish_reason": "length" if text.endswith("…") else "stop",
        }
        usage = {"prompt_tokens": 100, "completion_tokens": 10, "total_tokens": 110}
        return HTTPStatus.OK, {"choices": [choice], "usage": usage}

    def prompt(self, call=-1):
        return "\n".join(message["content"] for message in self.requests[call]["messages"])


def is_audit(request):
    return "# Sentences" in request["messages"][1]["content"]


def claiming(check, statement="There are 2 orders.", more=""):
    """A model that says one sentence, whatever it is asked for, and checks it with `check`."""

    def reply(request):
        system = request["messages"][0]["content"]
        if system.startswith("Conclude"):
            return {
                "recommendation": statement + more,
                "assumptions": ["All are listed."],
                "would_change": ["A third."],
            }
        return {"claims": [{"statement": statement, "check": check}]} if "Python" in system else statement + more

    return reply
