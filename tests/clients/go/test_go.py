"""The Go example, with Debian's package of its library."""
import os
import shutil
import socket
import subprocess
from pathlib import Path

import msgpack
import pytest
import slidebox

ROOT = Path(__file__).resolve().parents[3]
SERVER = ROOT / "build/slidebox"
SOURCES = [ROOT / "examples/go/main.go", Path(__file__).with_name("errors_test.go")]
# Without its generated fast paths, the library compiles several times sooner.
GO = {"GO111MODULE": "off", "GOPATH": "/usr/share/gocode", "GOFLAGS": "-tags=codec.notfastpath"}
GO |= {"CGO_ENABLED": "0"}


def run(*command, cwd, **variables):
    settings = os.environ | GO | variables
    done = subprocess.run(command, cwd=cwd, env=settings, capture_output=True, text=True)
    return done.returncode, (done.stdout + done.stderr).strip()


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("go")
    for source in SOURCES:
        shutil.copy(source, folder)
    assert run("go", "build", "-o", "game", cwd=folder) == (0, "")
    return folder


@pytest.fixture(scope="module")
def address():
    with slidebox.serve(program=SERVER) as server:
        yield server.address


def test_it_is_formatted_and_vetted(folder):
    assert run("gofmt", "-d", ".", cwd=folder) == (0, "")
    assert run("go", "vet", cwd=folder) == (0, "")


def test_it_walks(folder, address):
    assert run("./game", address, cwd=folder) == (0, "at 1.00, 0.90, 0.00")


def test_it_reports_an_error(folder, address):
    status, said = run("./game", address, "nowhere", cwd=folder)
    assert status == 1 and said.startswith("unknown_world: ") and "nowhere" in said


def test_its_client_takes_errors_and_columns(folder, address):
    status, said = run("go", "test", cwd=folder, ADDRESS=address)
    assert status == 0, said


def test_it_sends_a_token(folder, monkeypatch):
    monkeypatch.setenv("SLIDEBOX_TOKEN", "a token that only this test has")
    with slidebox.serve(program=SERVER) as server:
        assert run("./game", server.address, cwd=folder)[0] == 0
        _, said = run("./game", server.address, cwd=folder, SLIDEBOX_TOKEN="wrong")
    assert said.startswith("unauthorized: ")


def test_it_reads_a_refusal(folder):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        command = [folder / "game", f"127.0.0.1:{listener.getsockname()[1]}"]
        with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as game:
            with listener.accept()[0] as peer:
                peer.sendall(msgpack.packb([2, "refused", [{"code": "busy", "message": "full"}]]))
                assert game.stderr.read() == "busy: full\n"
