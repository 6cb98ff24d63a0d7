"""hf:// addresses, against a stand-in for the Hub on loopback."""

import hashlib
import io
import os
import socket
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import numpy as np
import pytest


def npy(rows):
    np.save(file := io.BytesIO(), np.array(rows, "f4"))
    return file.getvalue()


VECTORS = b"3 2\ncat 1 0\ndog 1 1\nsun 0 1\n"
ADDRESS = "hf://owner/pets/words.txt"
FILES = {
    "/owner/pets/resolve/main/words.txt": VECTORS,
    "/owner/pets/resolve/main/cut.txt": VECTORS,
    "/owner/pets/resolve/v1/words.txt": b"2 2\ncat 1 0\nlion 1 0\n",
    "/datasets/owner/pets/resolve/main/en/words.txt": VECTORS,
    "/owner/private/resolve/main/words.txt": VECTORS,
    "/owner/pets/resolve/main/pair.tsv": b"1\t0\n1\t1\n",
    "/owner/pets/resolve/main/pair_metadata.tsv": b"cat\ndog\n",
    "/owner/pets/resolve/main/pair.npy": npy([[1, 0], [1, 1]]),
    "/owner/pets/resolve/main/pair.words.txt": b"cat\ndog\n",
    "/owner/pets/resolve/main/config.json": b"{}",
    "/owner/pets/resolve/mirrored/config.json": b"{}",
}


class StandIn(BaseHTTPRequestHandler):
    def do_HEAD(self):
        self.server.asked.append((self.command, self.path))
        self.server.agents.add(self.headers["User-Agent"])
        is_allowed = self.headers["Authorization"] == "Bearer hf_test"
        if "/owner/busy/" in self.path:
            return self.reply(403)
        if "/owner/gated/" in self.path:
            return self.reply(403, {"X-Error-Code": "GatedRepo"})
        if "/owner/pets/" not in self.path and not is_allowed:
            return self.reply(401, {"X-Error-Code": "RepoNotFound"})
        if (body := FILES.get(self.path)) is None:
            is_mirror = "/mirrored/" in self.path
            return self.reply(404, {} if is_mirror else {"X-Error-Code": "EntryNotFound"})
        digest = hashlib.sha1(body).hexdigest()
        commit = "a" * 40 if "/pair" in self.path else digest
        is_cut = self.command == "GET" and "cut" in self.path and self.server.cuts
        headers = {"X-Repo-Commit": commit, "ETag": digest}
        return self.reply(200, headers, body[:9] if is_cut else body)

    do_GET = do_HEAD

    def reply(self, status, headers=(), body=b""):
        self.send_response(status)
        for name, value in {"Content-Length": len(body), **dict(headers)}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body if self.command == "GET" else b"")

    def log_message(self, *_):
        pass


@pytest.fixture
def hub(monkeypatch, tmp_path):
    with ThreadingHTTPServer(("127.0.0.1", 0), StandIn) as server:
        server.asked, server.agents, server.cuts = [], set(), True
        for name in list(os.environ):
            if name.startswith("HF_") or name.lower().endswith("_proxy"):
                monkeypatch.delenv(name)
        monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setenv("HF_HOME", str(tmp_path / "cache"))
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


def test_only_the_named_file_is_fetched_and_only_once(w2v, hub):
    first = w2v("similar", "cat", "-m", ADDRESS)
    assert [row[0] for row in first.rows] == ["dog", "sun"] and f"Downloaded {ADDRESS}" in first.err
    assert {path for _, path in hub.asked} == {"/owner/pets/resolve/main/words.txt"}
    hub.asked.clear()
    for env in ({}, {"HF_HUB_OFFLINE": "1"}):
        again = w2v("similar", "cat", env={"W2V_MODEL": ADDRESS, **env})
        assert (again.out, again.err, hub.asked) == (first.out, "", [])


@pytest.mark.parametrize(
    ("address", "nearest"),
    [("hf://owner/pets@v1/words.txt", "lion"), ("hf://datasets/owner/pets/en/words.txt", "dog")],
)
def test_revisions_and_data_sets(w2v, hub, address, nearest):
    assert w2v("similar", "cat", "-m", address).rows[0][0] == nearest


def test_an_address_stands_wherever_a_model_does(w2v, hub, tmp_path):
    (tmp_path / "text.txt").write_text("cat dog\nsun sun\n")
    (tmp_path / "pairs.tsv").write_text("cat\tdog\t2\ncat\tsun\t1\ndog\tdog\t3\n")
    assert len(w2v("search", "dog", "-m", ADDRESS, "--in", "text.txt").rows) == 2
    w2v("convert", ADDRESS, "copy.npz")
    assert (
        f"start from {ADDRESS}: 3"
        in w2v("train", "text.txt", "--init", ADDRESS, "--engine", "numpy").err
    )
    assert ADDRESS in w2v("eval", "pairs.tsv", "-m", ADDRESS, "-m", "copy.npz").out


def test_a_private_repository_takes_the_token(w2v, hub):
    asking = ("similar", "cat", "-m", "hf://owner/private/words.txt")
    assert "hf auth login" in w2v(*asking, status=1).err
    assert w2v(*asking, env={"HF_TOKEN": "hf_test"}).rows[0][0] == "dog"


@pytest.mark.parametrize(
    ("address", "status", "cause"),
    [
        ("hf://owner/pets", 2, "does not name a file"),
        ("hf://pets", 2, "does not name a file"),
        ("hf://owner/pest/words.txt", 1, "has no repository"),
        ("hf://owner/pets/word.txt", 1, "no such file"),
        ("hf://owner/gated/words.txt", 1, "is gated"),
        ("hf://owner/busy/words.txt", 1, "status 403"),
    ],
)
def test_a_wrong_name_gets_one_line(w2v, hub, address, status, cause):
    (line,) = w2v("similar", "cat", "-m", address, status=status).err.splitlines()
    assert cause in line and address in line


def test_offline_mode_asks_nothing(w2v, hub):
    refused = w2v("similar", "cat", "-m", ADDRESS, status=1, env={"HF_HUB_OFFLINE": "1"})
    assert "HF_HUB_OFFLINE is set" in refused.err and not hub.asked


def test_a_cut_download_is_not_kept(w2v, hub):
    asking = ("similar", "cat", "-m", "hf://owner/pets/cut.txt")
    assert "did not finish" in w2v(*asking, status=1).err
    hub.cuts = False
    assert len(w2v(*asking).rows) == 2


def in_python(code, **env):
    command, env = [sys.executable, "-c", f"import w2v_cli as w2v\n{code}"], os.environ | env
    return subprocess.run(command, capture_output=True, text=True, env=env, timeout=100)


def test_no_network(hub):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        endpoint = f"http://127.0.0.1:{closed.getsockname()[1]}"
        no_waiting = "import time; time.sleep = lambda _: None"
        done = in_python(f"{no_waiting}; w2v.load({ADDRESS!r})", HF_ENDPOINT=endpoint)
    assert "DataError" in done.stderr and "the Hub cannot be reached" in done.stderr


def test_the_library_reports_progress_and_prints_nothing(hub):
    done = in_python(f"w2v.info({ADDRESS!r}, progress=lambda p: print(p.phase, p.done, p.total))")
    assert f"Downloading {len(VECTORS)} {len(VECTORS)}\n" in done.stdout and not done.stderr


def test_a_teachers_commit_is_found_or_its_name_is_refused(hub):
    names = ["owner/pets", "owner/pets@mirrored", "owner/pets@v9", "pest", "models/my/teacher"]
    done = in_python(
        f"""
from w2v_cli.training.teacher.loading import on_hub
for name in {names}:
    try:
        print(*on_hub(name)[0][:2])
    except (w2v.DataError, w2v.OptionError) as error:
        print(error)
"""
    )
    plain, mirrored, revision, wrong, folder = done.stdout.splitlines()
    assert plain == mirrored == f"owner/pets {hashlib.sha1(b'{}').hexdigest()}"
    assert "no owner/pets@v9" in revision
    assert "no repository for sentence-transformers/pest" in wrong
    assert "models/my/teacher is not a name on the Hub" in folder


@pytest.mark.parametrize("name", ["pair.npy", "pair.tsv"])
def test_a_matrix_comes_with_its_file_of_words(w2v, hub, name):
    assert w2v("similar", "cat", "-m", f"hf://owner/pets/{name}").rows[0][0] == "dog"


def test_an_address_in_a_config_is_no_relative_path(w2v, hub):
    Path("study").mkdir()
    Path("study/a.yaml").write_text(f"model: {ADDRESS}\n")
    assert w2v("similar", "cat", "-c", "study/a.yaml").rows[0][0] == "dog"


@pytest.mark.parametrize("chosen", [{}, {"HF_HUB_DISABLE_TELEMETRY": "0"}])
def test_the_hub_learns_of_the_users_tools_only_if_they_chose_so(w2v, hub, chosen):
    w2v("info", "-m", ADDRESS, env={"HF_HUB_USER_AGENT_ORIGIN": "", "AI_AGENT": "x", **chosen})
    is_silent = {path for _, path in hub.asked} == {"/owner/pets/resolve/main/words.txt"}
    assert (is_silent and not any("torch" in each or "agent/" in each for each in hub.agents)) == (
        not chosen
    )
