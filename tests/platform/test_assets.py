import gzip
import re

import pytest
from waitress.buffers import ReadOnlyFileBasedBuffer

from course_app.platform.assets import STATIC

GZIP = {"Accept-Encoding": "gzip, br"}


def test_a_versioned_file_is_compressed_and_kept_for_good(client):
    url = re.search(r'href="(\S+/base\.css)"', client.get("/sign-in").text)[1]
    reply = client.get(url, headers=GZIP)
    assert gzip.decompress(reply.data) == client.get(url).data == (STATIC / "css/base.css").read_bytes()
    assert "immutable" in reply.headers["Cache-Control"]
    assert reply.headers["Vary"] == "Accept-Encoding"


@pytest.mark.parametrize("url", ["/static/js/api.js", "/assets/older/js/api.js"])
def test_any_other_copy_is_revalidated(client, url):
    reply = client.get(url)
    assert (reply.mimetype, reply.headers["Cache-Control"]) == ("text/javascript", "no-cache")
    assert client.get(url, headers={"If-None-Match": reply.headers["ETag"]}).status_code == 304


def test_pages_are_compressed_for_clients_that_accept_it(client):
    assert b"Sign in" in gzip.decompress(client.get("/sign-in", headers=GZIP).data)
    assert b"Sign in" in client.get("/sign-in", headers={"Accept-Encoding": "gzip;q=0"}).data


@pytest.mark.parametrize("name", ["../settings.py", "%2e%2e/settings.py", "css", "a%00b", "a" * 5000], ids=range(5))
def test_only_static_files_are_served(client, name):
    assert client.get(f"/static/{name}").status_code == 404


def test_a_download_passes_through_the_servers_file_wrapper(client_for, learner):
    server = {"wsgi.file_wrapper": ReadOnlyFileBasedBuffer}
    reply = client_for(learner).get("/account/export", headers=GZIP, environ_overrides=server)
    assert reply.json["users"][0]["id"] == learner.id


@pytest.mark.parametrize("locale", ["en", "ru"])
def test_a_lesson_that_is_compressed_once_reaches_each_reader_whole(client_for, learner, instructor, locale):
    for user in (learner, instructor):
        client, headers = client_for(user), {"Accept-Language": locale}
        plain = client.get("/lessons/backoff-and-jitter", headers=headers).text
        packed = client.get("/lessons/backoff-and-jitter", headers=headers | {"Accept-Encoding": "gzip"}).data
        once_only = re.compile(r'name="(csp-nonce|form_key)" \w+="[^"]*"')
        assert once_only.sub("", gzip.decompress(packed).decode()) == once_only.sub("", plain)
