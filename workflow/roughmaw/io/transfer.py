"""One file over HTTP: its addresses in turn, with retries, checked against its checksum."""

import hashlib
import math
import os
import ssl
from contextlib import suppress
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import requests
import truststore
from requests.adapters import HTTPAdapter
from tqdm import tqdm
from urllib3 import BaseHTTPResponse
from urllib3.exceptions import ConnectTimeoutError, HTTPError, InvalidHeader, ProxyError
from urllib3.util import Retry

from roughmaw.errors import InputError
from roughmaw.io.files import atomic_path, open_input
from roughmaw.io.registry import RemoteFile

RETRIES = 3
LONGEST_PAUSE = 120  # seconds; beyond that, the user would rather know and come back
_TIMEOUTS = (10, 60)  # seconds to connect, and of silence
_BUSY = {408, 429, 500, 502, 503, 504}
_NO_CONNECTION = (ConnectTimeoutError, ProxyError)  # the first covers failed look-ups and refusals
# Some servers call a .gz file an encoding, so the bytes are asked for and kept as they are.
_AS_STORED = {"Accept-Encoding": "identity"}


class TransferError(Exception):
    """Why a file did not arrive."""

    def __init__(self, cause: str, is_corrupt: bool = False) -> None:
        super().__init__(cause)
        self.is_corrupt = is_corrupt


class _SpoiltBodyError(TransferError):
    """The server began to send the file, so another try may bring it whole."""


class _RetrySoon(Retry):
    """Reports a long `Retry-After`, which urllib3 would sit out, and passes over a garbled one."""

    def get_retry_after(self, response: BaseHTTPResponse) -> float | None:
        try:
            seconds = super().get_retry_after(response)
        except InvalidHeader:
            return None
        if seconds and seconds > LONGEST_PAUSE:
            raise TransferError(f"{_status(response)}, and it asks to wait {seconds:.0f} s")
        return seconds


# With no network, or a certificate that is not trusted, the answer should come at once.
_RETRY = _RetrySoon(
    RETRIES, connect=0, other=0, status_forcelist=_BUSY, backoff_factor=1, raise_on_status=False
)


class _SystemTrust(HTTPAdapter):
    """Trusts the system's certificates and `SSL_CERT_FILE`, beside those that requests brings."""

    def build_connection_pool_key_attributes(self, *args: Any, **kwargs: Any) -> Any:
        host, pool = super().build_connection_pool_key_attributes(*args, **kwargs)
        context = truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
        if Path(named := os.environ.get("SSL_CERT_FILE", "")).is_file():
            context.load_verify_locations(named)  # truststore reads it on Linux alone
        return host, {**pool, "ssl_context": context}


def transfer(file: RemoteFile, path: Path, largest: float = math.inf) -> None:
    """Save `file` as `path`. For one of `largest` bytes or more, only see that it is on offer."""
    failures = {}
    for url in file.urls:
        try:
            return _until_whole(url, file.sha256, path, largest)
        except TransferError as failure:
            failures[f"{urlsplit(url).hostname}: {failure}"] = failure
    raise TransferError(
        "; ".join(failures), is_corrupt=any(failure.is_corrupt for failure in failures.values())
    )


def _until_whole(url: str, sha256: str, path: Path, largest: float) -> None:
    """urllib3's retries end with the headers, so they miss a body that is cut or wrong."""
    for _ in range(RETRIES):
        with suppress(_SpoiltBodyError):
            return _request(url, sha256, path, largest)
    return _request(url, sha256, path, largest)


def _request(url: str, sha256: str, path: Path, largest: float) -> None:
    try:
        with requests.Session() as session:
            session.mount("http://", HTTPAdapter(max_retries=_RETRY))
            session.mount("https://", _SystemTrust(max_retries=_RETRY))
            with session.get(url, headers=_AS_STORED, stream=True, timeout=_TIMEOUTS) as response:
                if not response.ok:
                    raise TransferError(_status(response.raw))
                size = response.headers.get("Content-Length", "")
                if (total := int(size) if size.isdecimal() else 0) < largest:
                    _save(response, total, sha256, path)
                elif _is_web_page(response):
                    raise _wrong_content(response)
    except requests.RequestException as error:
        raise TransferError(_cause(error)) from error
    except HTTPError as error:  # urllib3's own, from reading the body
        raise _SpoiltBodyError(_cause(error)) from error


def _save(response: requests.Response, size: int, sha256: str, path: Path) -> None:
    digest = hashlib.sha256()
    with (
        atomic_path(path) as draft,
        draft.open("wb") as stream,
        tqdm(desc=path.name, total=size, unit="B", unit_scale=True, disable=None, delay=1) as bar,
    ):
        for chunk in response.raw.stream(decode_content=False):
            digest.update(chunk)
            bar.update(stream.write(chunk))
        stream.flush()
        if sha256 and digest.hexdigest() != sha256:
            raise _wrong_content(response)
        if not sha256 and not _is_whole_fasta(draft):
            raise _wrong_content(response, "is not a whole FASTA file")


def _is_whole_fasta(path: Path) -> bool:
    """With no checksum to go by, that of the compression has to do."""
    with suppress(InputError), open_input(path) as stream:
        return stream.read().startswith(b">")
    return False


def _is_web_page(response: requests.Response) -> bool:
    return response.headers.get("Content-Type", "").startswith("text/html")


def _wrong_content(
    response: requests.Response, fault: str = "does not match the checksum"
) -> TransferError:
    if _is_web_page(response):
        return TransferError("it sent a web page in place of the file")
    return _SpoiltBodyError(f"what it sent {fault}", is_corrupt=True)


def _status(response: BaseHTTPResponse) -> str:
    return f"HTTP {response.status} {response.reason}"


def _cause(error: BaseException) -> str:
    """requests wraps the system's own words in several layers."""
    layers = [error]
    while inner := layers[-1].__cause__ or layers[-1].__context__:
        layers.append(inner)
    root = layers[-1]
    if isinstance(root, ssl.SSLCertVerificationError):
        return (
            f"its certificate is not trusted: {root.verify_message}; "
            "name your network's own in SSL_CERT_FILE"
        )
    cause = getattr(root, "strerror", None) or str(root)
    if any(isinstance(layer, _NO_CONNECTION) for layer in layers):
        return f"no connection: {cause}"
    return f"the transfer broke off: {cause}"
