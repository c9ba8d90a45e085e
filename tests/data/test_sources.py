import hashlib
import io
import socket
import ssl
import threading
import time
import zipfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import override

import pytest
import requests

from siftlab.data import downloads, nhanes
from siftlab.data.sources import DataUnavailableError, Sources

CONTENT = b"1,2,a\n" * 200


def build_archive():
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as zipped:
        zipped.writestr("../escape.txt", b"outside")
        zipped.writestr("directory/toy.data", CONTENT)
    return buffer.getvalue()


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.path = self.path.partition("?")[0]
        self.server.hits[self.path] += 1
        is_first_request = self.server.hits[self.path] == 1
        body = {"/page": b"<html>moved</html>", "/toy.zip": build_archive()}.get(self.path, CONTENT)
        if self.path == "/dropped-once" and is_first_request:
            return
        statuses = {"/redirect": 302, "/gone": 404, "/502": 502, "/503": 503, "/closed-today": 429}
        statuses |= {"/flaky": 502, "/busy": 429} if is_first_request else {}
        self.send_response(statuses.get(self.path, 200))
        self.send_header("Retry-After", {"/busy": "7", "/closed-today": "3600"}.get(self.path, "soon"))
        self.send_header("Location", "/good")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        if self.path == "/stall":
            threading.Event().wait(0.3)
        else:
            self.wfile.write(
                body[:100] if self.path == "/cut" or (self.path == "/cut-once" and is_first_request) else body
            )

    @override
    def log_message(self, *_):
        pass


@pytest.fixture
def server():
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as http_server:
        http_server.hits = Counter()
        http_server.url = f"http://127.0.0.1:{http_server.server_port}"
        threading.Thread(target=http_server.serve_forever, args=(0.01,), daemon=True).start()
        yield http_server
        http_server.shutdown()


@pytest.fixture
def sleep_durations(monkeypatch):
    durations = []
    monkeypatch.setattr(time, "sleep", durations.append)
    return durations


@pytest.fixture
def sources(tmp_path, monkeypatch, sleep_durations):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setenv("SIFTLAB_CACHE", str(tmp_path / "cache"))
    return Sources(mirror=tmp_path / "mirror", offline=False)


def build_copies(*addresses, **extra_keys):
    return [
        {
            "path": "uci/toy.data",
            "sha256": hashlib.sha256(CONTENT).hexdigest(),
            "addresses": addresses,
            **extra_keys,
        }
    ]


@pytest.mark.parametrize(
    "path", ["/good", "/redirect", "/flaky", "/dropped-once", "/cut-once", "/toy.zip#toy.data"]
)
def test_download_is_verified_and_cached(server, sources, tmp_path, path):
    assert sources.fetch_file(build_copies(server.url + path)).content == CONTENT
    assert Sources(mirror=None, offline=True).fetch_file(build_copies()).source == "download cache"
    assert [file.name for file in tmp_path.rglob("*") if file.is_file()] == ["toy.data"]


@pytest.mark.parametrize("path", ["/page", "/cut", "/502", "/gone", "/page#toy.data", "/toy.zip#other"])
def test_invalid_response_falls_back_to_next_source(server, sources, path):
    with pytest.raises(DataUnavailableError, match=r"toy\.data is unavailable"):
        sources.fetch_file(build_copies(server.url + path))
    assert not sources.cache.exists()
    assert (
        sources.fetch_file(build_copies(server.url + path, server.url + "/good")).source
        == server.url + "/good"
    )


def test_retry_after_is_honored_within_retry_timeout(server, sources, sleep_durations, capsys):
    with pytest.raises(DataUnavailableError, match="status 429"):
        sources.fetch_file(build_copies(server.url + "/closed-today"))
    assert sources.fetch_file(build_copies(server.url + "/busy")).content == CONTENT
    assert sleep_durations == [7]
    assert "status 429; retrying in 7 s" in capsys.readouterr().err


@pytest.mark.parametrize(("path", "cause"), [("/503", "status 503"), ("/stall", "timed out")])
def test_host_is_skipped_after_consecutive_failures(
    server, sources, monkeypatch, sleep_durations, path, cause
):
    monkeypatch.setattr(downloads, "TIMEOUT_SECONDS", (5, 0.05 if path == "/stall" else 5))
    for file in range(4):
        with pytest.raises(DataUnavailableError, match=cause):
            sources.fetch_file(build_copies(f"{server.url}{path}?{file}"))
    assert sleep_durations == [0.5, 1, 2] * 2


def test_host_is_kept_after_404s_and_isolated_failures(server, sources):
    for file, path in enumerate(["/gone", "/gone", "/gone", "/503"] * 2):
        with pytest.raises(downloads.DownloadError):
            sources.downloader.download_file(f"{server.url}{path}?{file}", "toy")
        if path == "/503":
            assert sources.downloader.download_file(server.url + "/good", "toy") == CONTENT
    assert server.hits["/gone"] == 6


def test_download_error_describes_cause(server, sources, monkeypatch):
    with pytest.raises(DataUnavailableError, match="TLS"):
        sources.fetch_file(build_copies(server.url.replace("http", "https") + "/good"))
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        refused_url = f"http://127.0.0.1:{closed.getsockname()[1]}"
        with pytest.raises(DataUnavailableError, match="connection refused"):
            sources.fetch_file(build_copies(refused_url))
        monkeypatch.setenv("no_proxy", "")
        monkeypatch.delenv("NO_PROXY", raising=False)
        monkeypatch.setenv("http_proxy", refused_url)
        with pytest.raises(DataUnavailableError, match="proxy"):
            sources.fetch_file(build_copies(server.url + "/good"))


def test_certificate_error_is_not_retried(server, sources, monkeypatch, sleep_durations):
    def raise_certificate_error(*_, **__):
        untrusted = ssl.SSLCertVerificationError()
        untrusted.verify_message = "self-signed certificate"
        raise requests.exceptions.SSLError from untrusted

    monkeypatch.setattr(requests, "get", raise_certificate_error)
    with pytest.raises(DataUnavailableError, match="self-signed certificate; REQUESTS_CA_BUNDLE"):
        sources.fetch_file(build_copies(server.url + "/good"))
    assert not sleep_durations


def test_concurrent_requests_download_once(server, sources):
    with ThreadPoolExecutor(8) as pool:
        files = list(pool.map(sources.fetch_file, [build_copies(server.url + "/good")] * 8))
    assert {file.content for file in files} == {CONTENT}
    assert server.hits == {"/good": 1}


def test_mirror_is_preferred_and_corrupt_copies_are_skipped(server, sources):
    for directory in (sources.mirror, sources.cache):
        (directory / "uci").mkdir(parents=True)
        (directory / "uci/toy.data").write_bytes(CONTENT[:-1])
    assert sources.fetch_file(build_copies(server.url + "/good")).source == server.url + "/good"
    assert (sources.cache / "uci/toy.data").read_bytes() == CONTENT
    (sources.mirror / "uci/toy.data").write_bytes(CONTENT)
    assert sources.fetch_file(build_copies(server.url + "/good")).source == "mirror directory"
    assert server.hits == {"/good": 1}


def test_nhanes_validator_rejects_html(server, sources):
    with pytest.raises(DataUnavailableError, match="not the expected content"):
        sources.fetch_file(
            [{"path": "DIQ.xpt", "cells": "", "addresses": [server.url + "/page"]}], nhanes.is_valid_file
        )
