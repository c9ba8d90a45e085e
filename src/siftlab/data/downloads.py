"""HTTP downloads with exponential backoff, a circuit breaker per host, and short descriptions of failures."""

import errno
import socket
import sys
import threading
from collections.abc import Iterator
from urllib.parse import urlsplit

import requests
import tenacity
from tqdm import tqdm
from urllib3.exceptions import InvalidHeader
from urllib3.util import Retry

TIMEOUT_SECONDS = (6.0, 30.0)  # to connect, and between two reads
MAX_ATTEMPTS = 4
INITIAL_BACKOFF_SECONDS = 0.5  # doubles after each attempt
RETRY_TIMEOUT_SECONDS = 60.0  # no attempt starts later than this after the first
MAX_CONSECUTIVE_FAILURES = 2  # failed URLs after which a host is skipped

_RETRYABLE_STATUSES = (408, 429, 500, 502, 503, 504)
_STATE_LOCK = threading.Lock()


class DownloadError(OSError):
    """A download failed. The message describes the cause."""


class Downloader:
    """Downloads files, and skips hosts that keep failing. Thread-safe."""

    def __init__(self) -> None:
        self._failed_urls: dict[str, set[str]] = {}  # by host, since its last success
        self._skip_reasons: dict[str, str] = {}  # by host

    def download_file(self, url: str, file_name: str) -> bytes:
        host = urlsplit(url).netloc
        if host in self._skip_reasons:
            raise DownloadError(self._skip_reasons[host])
        print(f"Downloading {file_name} from {host} ...", file=sys.stderr)
        retrying = tenacity.Retrying(
            retry=tenacity.retry_if_exception(_is_retryable),
            wait=_compute_backoff,
            stop=tenacity.stop_after_attempt(MAX_ATTEMPTS)
            | tenacity.stop_before_delay(RETRY_TIMEOUT_SECONDS),
            before_sleep=lambda state: print(
                f"{host}: {_describe_error(_get_exception(state))}; retrying in {state.upcoming_sleep:g} s.",
                file=sys.stderr,
            ),
            reraise=True,
        )
        try:
            content = retrying(_read_url, url, file_name)
        except requests.RequestException as error:
            if _is_retryable(error) or isinstance(
                error, requests.ConnectionError
            ):  # a 404 is no host failure
                with _STATE_LOCK:
                    self._failed_urls.setdefault(host, set()).add(url)
                    if len(self._failed_urls[host]) >= MAX_CONSECUTIVE_FAILURES:
                        self._skip_reasons[host] = _describe_error(error)
            raise DownloadError(_describe_error(error)) from error
        with _STATE_LOCK:
            self._failed_urls.pop(host, None)
            self._skip_reasons.pop(host, None)
        return content


def _read_url(url: str, file_name: str) -> bytes:
    with requests.get(url, stream=True, timeout=TIMEOUT_SECONDS) as response:
        response.raise_for_status()
        length = response.headers.get("Content-Length", "")
        n_bytes = int(length) if length.isdecimal() and "Content-Encoding" not in response.headers else None
        chunks = []
        with tqdm(desc=file_name, total=n_bytes, unit="B", unit_scale=True, leave=False, disable=None) as bar:
            for chunk in response.iter_content(1 << 16):
                chunks.append(chunk)
                bar.update(len(chunk))
    return b"".join(chunks)


def _get_exception(state: tenacity.RetryCallState) -> BaseException | None:
    return state.outcome.exception() if state.outcome else None


def _iter_causes(error: BaseException | None) -> Iterator[BaseException]:
    while error is not None:
        yield error
        error = error.__cause__ or error.__context__


def _get_certificate_error(error: BaseException | None) -> str | None:
    return next(filter(None, (getattr(cause, "verify_message", None) for cause in _iter_causes(error))), None)


def _is_retryable(error: BaseException) -> bool:
    if isinstance(error, requests.HTTPError) and error.response is not None:
        return error.response.status_code in _RETRYABLE_STATUSES
    if _get_certificate_error(error):
        return False
    return isinstance(
        error, requests.ConnectionError | requests.Timeout | requests.exceptions.ChunkedEncodingError
    )


def _compute_backoff(state: tenacity.RetryCallState) -> float:
    backoff = INITIAL_BACKOFF_SECONDS * 2 ** (state.attempt_number - 1)
    response = getattr(_get_exception(state), "response", None)
    retry_after = "0" if response is None else response.headers.get("Retry-After", "0")
    try:
        return max(backoff, Retry().parse_retry_after(retry_after))
    except InvalidHeader:
        return backoff


def _describe_error(error: BaseException | None) -> str:
    causes = list(_iter_causes(error))
    if isinstance(error, requests.HTTPError) and error.response is not None:
        return f"status {error.response.status_code}"
    if isinstance(error, requests.exceptions.ProxyError):
        return "the proxy failed; check HTTPS_PROXY"
    if isinstance(error, requests.exceptions.SSLError):
        if message := _get_certificate_error(error):
            return f"TLS failed, {message}; REQUESTS_CA_BUNDLE names the certificates to trust"
        return "the TLS connection failed"
    if any(isinstance(cause, socket.gaierror) for cause in causes):
        return "DNS lookup failed; is this machine online?"
    if any(isinstance(cause, TimeoutError | requests.Timeout) for cause in causes):
        return "timed out"
    error_codes = {getattr(cause, "errno", None) for cause in causes}
    if errno.ECONNREFUSED in error_codes:
        return "connection refused"
    if error_codes & {errno.ENETUNREACH, errno.EHOSTUNREACH}:
        return "host unreachable; is this machine online?"
    if isinstance(error, requests.ConnectionError | requests.exceptions.ChunkedEncodingError):
        return "connection interrupted"
    return str(error)
