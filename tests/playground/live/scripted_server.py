"""A server on loopback that answers each request as its script says."""

import json
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

LINES = (Path(__file__).parents[2] / "cases" / "recorded.jsonl").read_text("utf-8").splitlines()
RECORDED = [json.loads(line) for line in LINES]
STALL, BREAK = object(), object()


def event(**choice):
    return f"data: {json.dumps({'choices': [{'index': 0, **choice}]})}\n\n"


def completion(case):
    events = [event(text=chunk) for chunk in case["chunks"]]
    return [*events, event(text="", finish_reason=case["finish_reason"]), "data: [DONE]\n\n"]


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"

    def end_headers(self):
        """The static site calls it from the browser."""
        self.send_header("Access-Control-Allow-Origin", "*")
        super().end_headers()

    def do_OPTIONS(self):
        self.send_response(204)
        self.send_header("Access-Control-Allow-Headers", "Authorization, *")
        self.end_headers()

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append((self.path, self.headers, body))
        status, *parts = self.server.answers.pop(0)
        self.send_response(status)
        self.send_header(
            "Content-Type", "text/event-stream" if status == 200 else "application/json"
        )
        self.send_header("Transfer-Encoding", "chunked")
        self.send_header("Location", "/elsewhere")
        self.end_headers()
        self.close_connection = True
        for part in [*parts, ""]:
            if part is STALL:
                self.rfile.read(1)  # Returns when the client hangs up.
                self.server.hung_up.set()
            if part in (STALL, BREAK):
                return
            if isinstance(part, threading.Event):
                part.wait(60)
            else:
                self.wfile.write(b"%x\r\n%s\r\n" % (len(part.encode()), part.encode()))

    def log_message(self, *_):
        pass


@contextmanager
def scripted_server(*answers):
    """An answer is a status, then texts to send, `STALL`, `BREAK`, or an event to wait for."""
    server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
    server.answers, server.requests, server.hung_up = list(answers), [], threading.Event()
    server.url = f"http://127.0.0.1:{server.server_port}"
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    try:
        yield server
    finally:
        server.shutdown()
        server.server_close()
