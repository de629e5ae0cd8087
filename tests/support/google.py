"""A stand-in for Google's token service and Sheets API, on loopback, for the real client library to call."""

import json
import re
import secrets
import threading
from datetime import UTC, datetime, timedelta
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, urlsplit

from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import rsa

from tests.support.discovery import Invalid, check_call, masked, parse_mask
from tests.support.workbook import Tab, Workbook

ADDRESS = "pugbot@project.example"
QUOTA = 60
_TOKEN = "stand-in-token"


class Refusal(Exception):
    def __init__(self, code, status, message, reason=None):
        details = [{"reason": reason}] if reason else []
        self.code, self.body = (
            code,
            {"error": {"code": code, "status": status, "message": message, "details": details}},
        )


class Dropped(Exception):
    """Close the connection without an answer."""


def refuse(code, status="UNAVAILABLE", message="Try later", reason=None):
    def fault(serve):
        raise Refusal(code, status, message, reason)

    return fault


def drop_before(serve):
    raise Dropped


def drop_after(serve):
    serve()
    raise Dropped


def preceded_by(edit):
    def fault(serve):
        edit()
        return serve()

    return fault


class Google:
    """`faults["get"]` and `faults["batchUpdate"]` queue functions that each take over one request."""

    def __init__(self):
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.google = self
        self.endpoint = f"http://127.0.0.1:{self._server.server_port}/"
        self.reset()
        threading.Thread(target=self._server.serve_forever, args=[0.05], daemon=True).start()

    def reset(self, clock=lambda: datetime.now(UTC)):
        self.clock = clock
        self.books = {}
        self.faults = {"get": [], "batchUpdate": []}
        self.calls = []
        self.batches = []
        self.malformed = []
        self._times = {"get": [], "batchUpdate": []}

    def close(self):
        self._server.shutdown()
        self._server.server_close()

    def write_key(self, path, token_path="token"):
        key = rsa.generate_private_key(public_exponent=65537, key_size=2048)
        pem = key.private_bytes(
            serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
        )
        info = {"type": "service_account", "client_email": ADDRESS, "private_key": pem.decode()}
        path.write_text(json.dumps({**info, "token_uri": self.endpoint + token_path}))
        return path

    def book(self, rows=None, **details):
        """A new sheet: blank, or with these rows in a Roster tab."""
        book = Workbook(secrets.token_urlsafe(33), **details)
        if rows is not None:
            book.tabs = [Tab(0, "Roster", [list(row) for row in rows], height=max(1000, len(rows)))]
        self.books[book.id] = book
        return book

    def answer(self, url, authorization, content):
        if url.path == "/token":
            return {"access_token": _TOKEN, "expires_in": 3600}
        if url.path == "/revoked":
            refusal = Refusal(400, "", "")
            refusal.body = {"error": "invalid_grant", "error_description": "Invalid JWT Signature."}
            raise refusal
        if authorization != f"Bearer {_TOKEN}":
            raise Refusal(401, "UNAUTHENTICATED", "Request is missing required authentication credential.")
        book_id, method = re.fullmatch(r"/v4/spreadsheets/([\w-]+):?(batchUpdate)?", url.path).groups("get")
        query, body = parse_qs(url.query), json.loads(content or "null")
        self.calls.append(method)
        try:
            check_call(method, query, body)
        except Invalid as error:
            self.malformed.append(str(error))
            raise Refusal(400, "INVALID_ARGUMENT", str(error)) from error
        fault = self.faults[method].pop(0) if self.faults[method] else lambda serve: serve()
        return fault(lambda: self._serve(book_id, method, query, body))

    def _serve(self, book_id, method, query, body):
        times = self._times[method] = [
            t for t in self._times[method] if t > self.clock() - timedelta(minutes=1)
        ]
        if len(times) >= QUOTA:
            raise Refusal(429, "RESOURCE_EXHAUSTED", "Quota exceeded")
        times.append(self.clock())
        book = self.books.get(book_id)
        if book is None:
            raise Refusal(404, "NOT_FOUND", "Requested entity was not found.")
        if book.access is None or (body and book.access != "edit"):
            raise Refusal(403, "PERMISSION_DENIED", "The caller does not have permission")
        if book.is_excel:
            raise Refusal(400, "FAILED_PRECONDITION", "This operation is not supported for this document")
        if method == "get":
            return self._get(book, query)
        try:
            book.update(body["requests"])
        except Invalid as error:
            raise Refusal(400, "INVALID_ARGUMENT", str(error)) from error
        self.batches.append(body["requests"])
        return {"spreadsheetId": book.id, "replies": [{} for _ in body["requests"]]}

    def _get(self, book, query):
        tabs = [book.tab(name.strip("'")) for name in query.get("ranges", [])] or book.tabs
        if None in tabs:
            raise Refusal(400, "INVALID_ARGUMENT", f"Unable to parse range: {query['ranges'][0]}")
        mask = parse_mask(query["fields"][0])
        sheets = [tab.describe(with_cells="data" in mask.get("sheets", {})) for tab in tabs]
        return masked({"spreadsheetId": book.id, "properties": {"title": book.title}, "sheets": sheets}, mask)


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        content = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        try:
            code, body = (
                200,
                self.server.google.answer(urlsplit(self.path), self.headers["Authorization"], content),
            )
        except Refusal as refusal:
            code, body = refusal.code, refusal.body
        except Dropped:
            return
        data = json.dumps(body).encode()
        self.send_response(code)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(data)))
        self.end_headers()
        self.wfile.write(data)

    do_POST = do_GET

    def log_message(self, *_):
        pass
