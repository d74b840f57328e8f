"""`gibbon serve`: build the site and serve it from memory."""

import argparse
import contextlib
import errno
import mimetypes
import os
import sys
import threading
import webbrowser
from collections.abc import Mapping
from concurrent.futures import Future, wait
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import unquote, urlsplit

from gibbon_tools.build import add_weights_option
from gibbon_tools.errors import UserError

PATIENCE = 5  # seconds


class SiteHandler(BaseHTTPRequestHandler):
    """Answers as the plainest static host would: no compression and no special headers."""

    server: "SiteServer"
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self) -> None:
        name = unquote(urlsplit(self.path).path).removeprefix("/") or "index.html"
        if name in self.server.files:
            self.send_file(name, self.server.files[name])
        else:
            self.send_model(name)

    def send_model(self, path: str) -> None:
        """A large model is downloaded and packed when a reader first asks for its index."""
        from gibbon_tools.site import models

        name, making, begun = models.owner(path), Future[Mapping[str, bytes]](), False

        def make() -> None:
            try:
                making.set_result(models.files(name, self.server.weights) if name else {})
            except (UserError, OSError) as error:
                print(f"gibbon: {error}", file=sys.stderr)
                making.set_result({})

        threading.Thread(target=make, daemon=True).start()
        # The page gives up on a silent host. JSON may begin with spaces, so those are sent.
        while not wait([making], PATIENCE).done:
            if path.endswith(".json") and self.command == "GET":
                if not begun:
                    self.send_response(HTTPStatus.OK)
                    self.send_header("Connection", "close")
                    self.end_headers()
                begun = self.wfile.write(b" ") > 0
        content = making.result().get(path)
        if begun:
            self.send_body(content or b"")
        elif content:
            self.send_file(path, content)
        else:
            self.send_error(HTTPStatus.NOT_FOUND)

    def do_HEAD(self) -> None:
        self.do_GET()

    def send_file(self, name: str, content: bytes) -> None:
        self.send_response(HTTPStatus.OK)
        self.send_header(
            "Content-Type", mimetypes.guess_type(name)[0] or "application/octet-stream"
        )
        self.send_header("Content-Length", str(len(content)))
        self.end_headers()
        if self.command == "GET":
            self.send_body(content)

    def send_body(self, content: bytes) -> None:
        self.wfile.write(content)

    def handle(self) -> None:
        with contextlib.suppress(ConnectionError):  # a reader closed the tab mid-download
            super().handle()

    def log_message(self, format: str, *args: object) -> None:
        """Stay quiet: one visit makes dozens of requests."""


class SiteServer(ThreadingHTTPServer):
    """Serves `files`, which maps paths to contents."""

    files: Mapping[str, bytes]
    weights: Path | None = None
    request_queue_size = 128  # a whole class may arrive at once
    allow_reuse_address = os.name != "nt"  # on Windows it would share a busy port


def add_command(commands: "argparse._SubParsersAction[argparse.ArgumentParser]") -> None:
    summary = "build the lesson and open it in your browser"
    parser = commands.add_parser("serve", help=summary, description=summary)
    parser.add_argument("--port", type=int, default=8000, help="default 8000; 0 picks a free one")
    parser.add_argument(
        "--host", default="127.0.0.1", help="default: this machine only; 0.0.0.0 lets others in"
    )
    parser.add_argument("--no-open", action="store_true", help="do not open a browser")
    add_weights_option(parser)
    parser.set_defaults(handler=serve)


def serve(options: argparse.Namespace) -> None:
    from gibbon_tools.site.assembly import assemble

    # The port is claimed first, so that a busy one is reported before a long first build.
    with listen(options.host, options.port) as server:
        server.files, server.weights = assemble(options.weights).files, options.weights
        host = "127.0.0.1" if options.host == "0.0.0.0" else options.host
        address = f"http://{host}:{server.server_port}/"
        print(f"Panda to Gibbon is at {address} (Ctrl+C stops it)", flush=True)
        if not options.no_open:
            # A text-mode browser would block this thread, and with it the server.
            threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
        server.serve_forever()


def listen(host: str, port: int) -> SiteServer:
    if not 0 <= port <= 65535:
        raise UserError(f"--port must be a whole number from 0 to 65535, not {port}")
    try:
        return SiteServer((host, port), SiteHandler)
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise UserError(f"port {port} is already in use; choose another with --port") from error
        raise UserError(f"cannot listen on {host}, port {port}: {error.strerror}") from error
