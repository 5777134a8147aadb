import json
import socket
import sys

import pytest
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from semo_av.studio import media
from semo_av.studio.routing import MAX_FORM_BYTES
from tests.support.studio import DEMO, Refused

needs_links = pytest.mark.skipif(sys.platform == "win32", reason="making links takes a privilege on Windows")


def test_the_printed_address_leads_in_and_nothing_else_does(client):
    origin, token = client.studio.origin, client.studio.token
    assert origin.startswith("http://127.0.0.1:")
    page = client.http.get(client.studio.address("live"), follow_redirects=True)
    assert "semo-av studio" in page.text and "default-src 'self'" in page.headers["content-security-policy"]
    for path in ("/", "/main.js", "/api/studio", "/?token=", "/?token=é", f"/{token[:-1]}/", f"/{token}x/api/studio"):
        assert client.http.get(origin + path).status_code == 403, path


def test_the_address_that_starts_the_browser_works_once(client):
    address = client.studio.address("live", once=True)
    assert client.studio.token not in address
    assert [client.http.get(address, follow_redirects=True).status_code for _ in range(2)] == [200, 403]


@pytest.mark.parametrize(
    "headers", [{"Host": "studio.example"}, {"Origin": "http://studio.example"}, {"Origin": "null"}]
)
def test_another_host_or_origin_is_refused_even_with_the_token(client, headers):
    assert client.http.post("api/library", json={}, headers=headers).status_code == 403
    assert client.http.post("api/library", json={}, headers={"Origin": client.studio.origin}).status_code == 200


def test_sockets_are_guarded_in_the_same_way(client):
    address, port = client.socket_address, int(client.studio.origin.rpartition(":")[2])
    for wrong, origin in (
        (address.replace(client.studio.token, "guess"), None),
        (address, "http://127.0.0.1:1"),
        (address.replace("127.0.0.1", "studio.example"), None),
    ):
        with socket.create_connection(("127.0.0.1", port)) as ours, pytest.raises(InvalidStatus, match="403"):
            connect(wrong, sock=ours, origin=origin, proxy=None)
    with connect(address, origin=client.studio.origin, proxy=None) as welcome:
        welcome.send("{}")
        assert json.loads(welcome.recv())["type"] == "error"


@needs_links
def test_nothing_outside_the_folder_is_served(client):
    outside = client.folder.parent
    (client.folder / "linked.mp4").symlink_to(outside / "private.mp4")
    (client.folder / "up").symlink_to(outside)
    assert client.http.get("api/media", params={"path": "demo.mp4"}).content == DEMO.read_bytes()
    for path in ("../private.mp4", str(outside / "private.mp4"), "linked.mp4", "up/private.mp4", "a\0.mp4"):
        for route in ("media", "still"):
            assert "outside" in client.http.get(f"api/{route}", params={"path": path}).json()["error"]
        for route in ("review/analyze", "review/show", "rules/open", "rules/bench", "playable"):
            with pytest.raises(Refused, match="outside"):
                client.post(route, path=path, results=path, rules=path)
    (outside / "report.html").write_text("private")
    (outside / ".semo-av.json").touch()
    (client.folder / "index.html").write_text("not ours")
    for path in ("reports/up/report.html", "reports/index.html", "reports/labelled.csv", "copies/x"):
        assert client.http.get(f"api/{path}").status_code == 400
    assert client.http.get("%2e%2e/server.py").status_code == 404
    assert client.http.get("api/media", params={"path": "labelled.csv"}).status_code == 400
    assert "private" not in str(client.post("library")) and "linked" not in str(client.post("library"))


@needs_links
def test_rules_do_not_reach_outside_either(client):
    (client.folder.parent / "secret.yaml").write_text("password: hunter2")
    (client.folder / "mine").mkdir()
    (client.folder / "mine" / "a.yaml").write_text("extends: default")
    [mistake] = client.post("rules/try", rules="mine", texts={"a.yaml": "\nExtends: ../../secret.yaml"})["mistakes"]
    assert mistake["line"] == 2 and "outside" in mistake["text"]
    with pytest.raises(Refused, match="no file"):
        client.post("rules/save", rules="mine", texts={"../../b.yaml": ""}, saved={})
    (client.folder / "mine" / "b.yaml").symlink_to(client.folder.parent / "secret.yaml")
    with pytest.raises(Refused, match="outside"):
        client.post("rules/open", rules="mine")


def test_uploads_are_limited_named_safely_and_overwrite_nothing(client, monkeypatch):
    def upload(name, content):
        return client.http.post("api/upload", params={"name": name}, content=content)

    monkeypatch.setattr(media, "MAX_UPLOAD_BYTES", 100)
    assert upload("../../a.wav", b"first").json() == {"path": "uploads/a.wav"}
    assert upload("a.wav", b"second").json() == {"path": "uploads/a-2.wav"}
    assert upload("con.wav", b"third").json() == {"path": "uploads/con_.wav"}
    assert upload("big.wav", bytes(101)).status_code == 413
    assert upload("unsized.wav", iter([b"a", b"b"])).status_code == 413
    assert upload("page.html", b"<script>").status_code == 400
    assert {path.name: path.read_bytes() for path in (client.folder / "uploads").iterdir()} == {
        "a.wav": b"first",
        "a-2.wav": b"second",
        "con_.wav": b"third",
    }


def test_forms_are_limited_and_checked(client):
    assert client.http.post("api/rules/try", content=bytes(MAX_FORM_BYTES + 1)).status_code == 413
    assert "Invalid JSON" in client.http.post("api/rules/try", content=b"[" * 100_000).json()["error"]
    with pytest.raises(Refused, match="texts: Field required"):
        client.post("rules/try", rules="default")


def test_a_taken_port_is_explained(client, cli):
    outcome = cli("studio", client.folder, "--no-browser", "--port", client.studio.origin.rpartition(":")[2])
    assert outcome.status == 2 and "choose another with --port" in outcome.err
