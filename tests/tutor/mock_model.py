"""An OpenAI-compatible endpoint on loopback, which sends what a test tells it to."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

DONE = b"data: [DONE]\n\n"


def chunk(finish_reason=None, **delta):
    return b"data: %b\n\n" % json.dumps({"choices": [{"delta": delta, "finish_reason": finish_reason}]}).encode()


def word(text):
    return chunk(content=text)


class MockModel(ThreadingHTTPServer):
    """`script` holds bytes to send, and Events to wait for in between. A request with the field `refuses` gets 400."""

    refuses = "max_tokens"  # as OpenAI does

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.status, self.script, self.requests = 200, [word("Wait "), word("longer."), DONE], []
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()

    @property
    def prompt(self):
        return "\n".join(message["content"] for message in self.requests[-1]["body"]["messages"])

    def stop(self):
        for part in self.script:
            if isinstance(part, threading.Event):
                part.set()
        self.shutdown()
        self.server_close()

    def __exit__(self, *error):
        self.stop()

    def handle_error(self, request, address):
        """The site hangs up on a model that misbehaves."""


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append({"path": self.path, "headers": self.headers, "body": body})
        if self.server.refuses in body:
            self.send_error(400)
            return
        self.send_response(self.server.status)
        self.end_headers()
        for part in self.server.script:
            part.wait(60) if isinstance(part, threading.Event) else self.wfile.write(part)

    def log_message(self, *message):
        pass
