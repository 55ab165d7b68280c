"""One file over HTTP: its addresses in turn, with retries, checked against its checksum."""

import hashlib
import math
import os
import ssl
import time
from contextlib import suppress
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import requests
import truststore
from requests.adapters import HTTPAdapter
from tqdm import tqdm
from urllib3.exceptions import ConnectTimeoutError, InvalidHeader, ProxyError
from urllib3.util import Retry

from roughmaw.errors import InputError
from roughmaw.io.files import atomic_path, open_input
from roughmaw.io.registry import RemoteFile

PAUSES = (0.5, 1, 2)  # seconds before each retry, unless the server asks for more
LONGEST_PAUSE = 120  # seconds; beyond that, the user would rather know and come back
_TIMEOUTS = (10, 60)  # seconds to connect, and of silence
_BUSY = {408, 429, 500, 502, 503, 504}
# With no network the answer should come at once. The first covers failed look-ups and refusals.
_NO_CONNECTION = (ConnectTimeoutError, ProxyError)


class TransferError(Exception):
    """Why a file did not arrive."""

    def __init__(self, cause: str, retry_after: float = math.inf, is_corrupt: bool = False) -> None:
        super().__init__(cause)
        self.retry_after, self.is_corrupt = retry_after, is_corrupt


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
            return _with_retries(url, file.sha256, path, largest)
        except TransferError as failure:
            failures[f"{urlsplit(url).hostname}: {failure}"] = failure
    raise TransferError(
        "; ".join(failures), is_corrupt=any(failure.is_corrupt for failure in failures.values())
    )


def _with_retries(url: str, sha256: str, path: Path, largest: float) -> None:
    for pause in PAUSES:
        try:
            return _request(url, sha256, path, largest)
        except TransferError as failure:
            if failure.retry_after > LONGEST_PAUSE:
                raise
            time.sleep(max(pause, failure.retry_after))
    return _request(url, sha256, path, largest)


def _request(url: str, sha256: str, path: Path, largest: float) -> None:
    try:
        with requests.Session() as session:
            session.mount("https://", _SystemTrust())
            with session.get(url, stream=True, timeout=_TIMEOUTS) as response:
                if not response.ok:
                    raise _refusal(response)
                size = response.headers.get("Content-Length", "")
                if (total := int(size) if size.isdecimal() else 0) < largest:
                    _save(response, total, sha256, path)
                elif _is_web_page(response):
                    raise _wrong_content(response)
    except requests.RequestException as error:
        raise _breakdown(error) from error


def _save(response: requests.Response, size: int, sha256: str, path: Path) -> None:
    digest = hashlib.sha256()
    with (
        atomic_path(path) as draft,
        draft.open("wb") as stream,
        tqdm(desc=path.name, total=size, unit="B", unit_scale=True, disable=None, delay=1) as bar,
    ):
        for chunk in response.iter_content(1 << 16):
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
    return TransferError(f"what it sent {fault}", retry_after=0, is_corrupt=True)


def _refusal(response: requests.Response) -> TransferError:
    status = f"HTTP {response.status_code} {response.reason}"
    if response.status_code not in _BUSY:
        return TransferError(status)
    with suppress(InvalidHeader):
        if seconds := Retry().get_retry_after(response.raw):
            return TransferError(f"{status}, and it asks to wait {seconds:.0f} s", seconds)
    return TransferError(status, retry_after=0)


def _breakdown(error: BaseException) -> TransferError:
    """requests wraps the system's own words in several layers."""
    layers = [error]
    while inner := layers[-1].__cause__ or layers[-1].__context__:
        layers.append(inner)
    root = layers[-1]
    if isinstance(root, ssl.SSLCertVerificationError):
        return TransferError(
            f"its certificate is not trusted: {root.verify_message}; "
            "name your network's own in SSL_CERT_FILE"
        )
    cause = getattr(root, "strerror", None) or str(root)
    if any(isinstance(layer, _NO_CONNECTION) for layer in layers):
        return TransferError(f"no connection: {cause}")
    return TransferError(f"the transfer broke off: {cause}", retry_after=0)
