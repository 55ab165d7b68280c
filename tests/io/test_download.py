import gzip
import hashlib
import shutil
import ssl
import subprocess
import sys
import time
from email.utils import formatdate
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import pytest

from roughmaw import InputError
from roughmaw.io import download
from roughmaw.io.download import obtain, unreachable, why_unreachable
from roughmaw.io.registry import Dataset, RemoteFile, registry
from roughmaw.io.transfer import transfer

CONTENT = b"genes\n" * 1000
# Each is a status, headers and a body.
WHOLE = (200, {}, CONTENT)
GONE = (404, {}, b"")
BUSY = (503, {}, b"")
CUT = (200, {"Content-Length": len(CONTENT)}, CONTENT[:100])
WRONG = (200, {}, CONTENT.upper())
PAGE = (200, {"Content-Type": "text/html; charset=utf-8"}, b"<html>Please sign in</html>")


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.asked.append(address := self.path.strip("/"))
        self.server.encodings = self.headers["Accept-Encoding"]
        replies = self.server.replies[address]
        status, headers, body = replies.pop(0) if len(replies) > 1 else replies[0]
        self.send_response(status)
        for name, value in ({"Content-Length": len(body)} | headers).items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


@pytest.fixture
def site(monkeypatch, tmp_path):
    """Serve one file, of the data sets "toy" and "twin", at two addresses on loopback.

    Each request takes its address's next reply; the last repeats.
    """
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.replies, server.asked, server.pauses = {"first": [GONE], "second": [WHOLE]}, [], []
        server.urls = [f"http://127.0.0.1:{server.server_port}/{path}" for path in server.replies]
        Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        file = RemoteFile("toy.csv", hashlib.sha256(CONTENT).hexdigest(), server.urls)
        datasets = {name: Dataset(name, "", "", [file]) for name in ("toy", "twin")}
        monkeypatch.setattr(download, "registry", lambda: datasets)
        monkeypatch.setattr("time.sleep", server.pauses.append)
        monkeypatch.delenv("ROUGHMAW_MIRROR")
        monkeypatch.setenv("ROUGHMAW_CACHE", str(tmp_path / "cache"))
        for name in ("NO_PROXY", "no_proxy"):
            monkeypatch.setenv(name, "127.0.0.1")
        yield server
        server.shutdown()


def toy():
    return obtain("toy")["toy.csv"].read_bytes()


@pytest.mark.parametrize(
    "trouble", [[], [BUSY] * 3, [CUT], [WRONG], [BUSY, CUT], [(429, {"Retry-After": "?"}, b"")]]
)
def test_a_download_survives_passing_trouble(site, trouble):
    site.replies["second"][:0] = trouble
    assert toy() == CONTENT


@pytest.mark.parametrize("reply", [GONE, BUSY, CUT, WRONG, PAGE])
def test_the_next_address_is_tried_whatever_the_first_sends(site, reply):
    site.replies["first"] = [reply]
    assert toy() == CONTENT


@pytest.mark.parametrize(
    ("reply", "cause"),
    [(WRONG, "checksum"), (CUT, "broke off"), (BUSY, "HTTP 503"), (PAGE, "web page")],
)
def test_a_bad_download_gives_each_cause_and_is_not_kept(site, tmp_path, reply, cause):
    site.replies["second"] = [reply]
    with pytest.raises(InputError, match=f"toy.csv.*HTTP 404.*{cause}"):
        toy()
    assert not list(tmp_path.glob("cache/*"))


@pytest.mark.parametrize(("reply", "tries"), [(BUSY, 4), (CUT, 4), (GONE, 1), (PAGE, 1)])
def test_only_passing_trouble_gets_more_tries(site, reply, tries):
    site.replies["first"] = [reply]
    toy()
    assert site.asked == ["first"] * tries + ["second"]


def test_a_gz_that_is_served_as_an_encoding_arrives_as_it_is(site, tmp_path):
    packed = gzip.compress(CONTENT)
    site.replies["first"] = [(200, {"Content-Encoding": "gzip"}, packed)]
    file = RemoteFile("toy.gz", hashlib.sha256(packed).hexdigest(), site.urls)
    transfer(file, tmp_path / file.name)
    assert (tmp_path / file.name).read_bytes() == packed
    assert site.encodings == "identity"  # or a server might compress a plain file


@pytest.mark.parametrize("spell", [str, lambda wait: formatdate(time.time() + wait, usegmt=True)])
def test_the_wait_that_a_server_asks_for_is_kept(site, spell):
    site.replies["second"][:0] = [(429, {"Retry-After": spell(90)}, b"")]
    assert toy() == CONTENT
    assert site.pauses == [pytest.approx(90, abs=30)]


def test_a_long_wait_is_reported_and_not_cut_short(site):
    site.replies["second"][:0] = [(429, {"Retry-After": 3600}, b"")]
    assert "HTTP 429 Too Many Requests, and it asks to wait 3600 s" in why_unreachable("toy")
    assert (site.asked, site.pauses) == (["first", "second"], [])


def test_with_no_connection_the_answer_comes_without_a_wait(site, tmp_path):
    site.shutdown()
    site.server_close()
    reason = why_unreachable("toy")
    assert "Connection refused" in reason
    assert str(tmp_path / "cache") in reason
    assert site.pauses == []


def test_checking_and_then_obtaining_is_one_request(site):
    site.replies["first"] = [WHOLE]
    assert unreachable(["toy", "twin"]) == {}
    assert toy() == CONTENT
    assert site.asked == ["first"]


def test_a_dry_check_keeps_nothing_and_sees_through_a_web_page(site, tmp_path):
    assert unreachable(["toy"], keep=False) == {}
    assert not (tmp_path / "cache").exists()
    site.replies["second"] = [PAGE]
    assert "web page" in unreachable(["toy"], keep=False)["toy"]


def test_a_file_that_has_changed_is_an_error_and_not_merely_left_out(site):
    site.replies["second"] = [WRONG]
    assert why_unreachable("toy") is None


def test_a_cache_that_cannot_be_written_is_named(site, tmp_path):
    (tmp_path / "cache").touch()
    assert "ROUGHMAW_CACHE" in why_unreachable("toy")


@pytest.mark.skipif(not shutil.which("openssl"), reason="needs openssl")
@pytest.mark.parametrize("variable", ["SSL_CERT_FILE", "SSL_CERT_DIR", "REQUESTS_CA_BUNDLE"])
def test_a_certificate_counts_once_it_is_trusted(site, tmp_path, monkeypatch, variable):
    (store := tmp_path / "store").mkdir()
    key, certificate = tmp_path / "key.pem", store / "own.pem"
    request = "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=test -addext"
    names = ["subjectAltName=IP:127.0.0.1", "-keyout", key, "-out", certificate]
    subprocess.run([*request.split(), *names], check=True, capture_output=True)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificate, key)
    site.socket = context.wrap_socket(site.socket, server_side=True)
    site.urls[:] = [url.replace("http:", "https:") for url in site.urls]

    assert "certificate is not trusted" in why_unreachable("toy")
    if variable == "SSL_CERT_DIR":  # this stands for the system's store
        if sys.platform != "linux":
            pytest.skip("the system keeps its certificates in another way")
        subprocess.run(["openssl", "rehash", store], check=True)
    monkeypatch.setenv(variable, str(store if variable == "SSL_CERT_DIR" else certificate))
    assert toy() == CONTENT


def test_the_cache_serves_offline_and_is_mended_when_damaged(site):
    path = obtain("toy")["toy.csv"]
    site.replies["second"] = [BUSY]
    assert why_unreachable("toy") is None
    assert obtain("toy")["toy.csv"] == path
    path.write_bytes(b"damaged")
    site.replies["second"] = [WHOLE]
    assert toy() == CONTENT


def test_a_mirror_is_the_only_source(site, tmp_path):
    obtain("toy")
    assert "mirror lacks toy.csv" in why_unreachable("toy", tmp_path)
    with pytest.raises(InputError, match="mirror lacks"):
        obtain("toy", tmp_path)
    (tmp_path / "toy.csv").write_bytes(CONTENT[:-1])
    with pytest.raises(InputError, match="checksum"):
        obtain("toy", tmp_path)
    (tmp_path / "toy.csv").write_bytes(CONTENT)
    assert obtain("toy", tmp_path) == {"toy.csv": tmp_path / "toy.csv"}
    with pytest.raises(InputError, match="not a folder"):
        obtain("toy", tmp_path / "misspelt")


def test_the_registry_has_a_citation_and_checksums_for_everything():
    for dataset in registry().values():
        assert "(20" in dataset.citation
        digits = 0 if dataset.name == "refseq" else 64
        assert all(len(file.sha256) == digits and file.urls for file in dataset.files)
