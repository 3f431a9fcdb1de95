"""HTTP on loopback: reads each request, logs it, lets interceptions at it, and answers."""

import base64
import gzip
import socket
import socketserver
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler
from typing import Any
from urllib.parse import parse_qsl

from evaluator.rehearsal.standin import api, transport
from evaluator.rehearsal.standin.exchange import DROP, Answer, Exchange, act, error
from evaluator.rehearsal.standin.model import Token
from evaluator.rehearsal.standin.state import State

API_PREFIX = "/api/v3"


def _token(state: State, authorization: str) -> Token | None:
    scheme, _, secret = authorization.partition(" ")
    if scheme.lower() == "basic":
        with suppress(ValueError):
            secret = base64.b64decode(secret).decode().partition(":")[2]
    return state.tokens.get(secret)


def respond(state: State, exchange: Exchange, content: bytes) -> Answer:
    exchange.token = _token(state, exchange.headers.get("authorization", ""))
    is_api = exchange.path.startswith(f"{API_PREFIX}/")
    if is_api:
        exchange.path = exchange.path.removeprefix(API_PREFIX)
    serve = (api if is_api else transport).prepare(state, exchange, content)
    with state.lock:
        state.log.append(exchange)
        claims = [each for each in state.interceptions if each.claims(exchange)]

    # Actions run outside the lock: one may wait for another client, or make requests of its own.
    answer = injected = act([claim.before for claim in claims], exchange)
    if answer is None:
        answer = serve()
        exchange.record(answer)
        injected = act([claim.after for claim in claims], exchange)
    if injected:
        answer, exchange.injected = injected, True
    if is_api and answer is not DROP:
        with state.lock:
            counts = {**state.quota_of(exchange.actor).counts(), "resource": "core"}
        headers = {f"x-ratelimit-{name}": str(count) for name, count in counts.items()}
        answer = Answer(answer.status, answer.body, headers | answer.headers)
    exchange.record(answer)
    return answer


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    server: "Server"

    def log_message(self, format: str, *args: Any) -> None:
        """The stand-in keeps its own log."""

    def handle(self) -> None:
        with suppress(ConnectionError):  # a client may be killed at any moment
            super().handle()

    def _read_exactly(self, size: int) -> bytes:
        content = self.rfile.read(size)
        if len(content) < size:
            raise ConnectionAbortedError
        return content

    def _content(self) -> bytes:
        if self.headers.get("Transfer-Encoding") == "chunked":
            chunks = []
            while size := int(self.rfile.readline().partition(b";")[0] or b"0", 16):
                chunks.append(self._read_exactly(size + 2)[:-2])
            self._read_exactly(2)
            content = b"".join(chunks)
        else:
            content = self._read_exactly(int(self.headers.get("Content-Length", 0)))
        is_compressed = self.headers.get("Content-Encoding") == "gzip"
        return gzip.decompress(content) if is_compressed else content

    def _serve(self) -> None:
        path, _, query = self.path.partition("?")
        headers = {name.lower(): value for name, value in self.headers.items()}
        exchange = Exchange(self.command, path, dict(parse_qsl(query)), headers)
        content = self._content()
        try:
            answer = respond(self.server.state, exchange, content)
        except Exception as crash:
            self.server.crashes.append(crash)
            answer = error(500, "Server Error")
            exchange.record(answer)
        if answer is DROP:
            self.close_connection = True
        else:
            self._send(answer)

    do_GET = do_POST = do_PUT = do_PATCH = do_DELETE = _serve  # noqa: N815

    def _send(self, answer: Answer) -> None:
        content = answer.content()
        form = "text/html" if isinstance(answer.body, bytes) else "application/json"
        headers = {
            "Date": self.date_time_string(self.server.state.clock.now().timestamp()),
            "Content-Type": f"{form}; charset=utf-8",
            "Content-Length": str(len(content)),
            **answer.headers,
        }
        reason = self.responses.get(answer.status, ("",))[0]
        lines = [f"HTTP/1.1 {answer.status} {reason}", *map(": ".join, headers.items()), "", ""]
        self.wfile.write("\r\n".join(lines).encode("latin-1") + content)


class Server(socketserver.ThreadingTCPServer):
    request_queue_size = 256
    state: State

    def __init__(self) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_address[1]}"
        self.crashes: list[Exception] = []
        self._connections: set[socket.socket] = set()
        self._stopping = False
        self._thread = threading.Thread(target=self._accept, daemon=True)

    def start(self, state: State) -> None:
        self.state = state
        self._thread.start()

    def stop(self) -> None:
        # `shutdown` would wait out a polling interval; one last connection wakes the loop at once.
        self._stopping = True
        with socket.create_connection(self.socket.getsockname()):
            self._thread.join()
        for connection in list(self._connections):
            with suppress(OSError):
                connection.shutdown(socket.SHUT_RDWR)
        self.server_close()

    def _accept(self) -> None:
        while not self._stopping:
            self.handle_request()

    def process_request(self, request: Any, client_address: Any) -> None:
        self._connections.add(request)
        super().process_request(request, client_address)

    def shutdown_request(self, request: Any) -> None:
        self._connections.discard(request)
        super().shutdown_request(request)
