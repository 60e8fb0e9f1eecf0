"""What `./dev windows` built, run under Wine against a server on this system."""
import os
import re
import shutil
import socket
import subprocess
import threading
from pathlib import Path

import pytest
import slidebox

ROOT = Path(__file__).resolve().parents[2]
SERVER = ROOT / "build/slidebox"
BUILT = ROOT / "build-windows"
DLLS = BUILT / "slidebox/bin"
LEVEL = ROOT / "tests/protocol/examples.obj"
PATIENT_MS = 60_000


def run(*command, **options):
    return subprocess.check_output(list(map(str, command)), text=True, timeout=300, **options)


@pytest.fixture(scope="module")
def wine(tmp_path_factory):
    prefix = tmp_path_factory.mktemp("wine")
    settings = os.environ | {
        "WINEPREFIX": str(prefix),
        "WINEPATH": str(DLLS),
        "WINEDEBUG": "-all",
        # No Mono, Gecko or menu entries, and no debugger that waits after a crash.
        "WINEDLLOVERRIDES": "mscoree,mshtml,winemenubuilder.exe,winedbg.exe=",
        "SLIDEBOX_TOKEN": "",
    }
    run("wineserver", "--persistent=60", env=settings)
    subprocess.run(["wineboot", "--init"], env=settings, check=True)
    yield lambda *command, **variables: run("wine", *command, env=settings | variables).strip()
    subprocess.run(["wineserver", "--kill"], env=settings)  # Only that of this prefix.
    shutil.rmtree(prefix, ignore_errors=True)


@pytest.fixture(scope="module")
def programs(tmp_path_factory):
    folder = tmp_path_factory.mktemp("programs")
    readme = (ROOT / "clients/c/README.md").read_text()
    (folder / "game.c").write_text(re.search(r"```c\n(.*?)```", readme, re.S)[1])
    roots = f"{BUILT}/slidebox;{BUILT}/msgpack"
    options = [f"-DCMAKE_{name}_PATH={roots}" for name in ("PREFIX", "FIND_ROOT")]
    options += [f"-DGAME={folder}/game.c", f"--toolchain={ROOT}/cmake/mingw64.cmake"]
    run("cmake", "-S", Path(__file__).parent, "-B", folder, *options)
    run("cmake", "--build", folder)
    run(SERVER, "bake", LEVEL, "-o", folder / "world.sbw")
    return folder


@pytest.fixture(scope="module")
def address(programs):
    with slidebox.serve(programs / "world.sbw", program=SERVER) as server:
        yield server.address


@pytest.fixture
def call(wine, programs):
    def call(*addresses, calls=1, rays=10, timeout_ms=PATIENT_MS, **variables):
        arguments = [programs / "world.sbw", calls, rays, timeout_ms, *addresses]
        return wine(programs / "caller.exe", *arguments, **variables)

    return call


@pytest.fixture
def port():
    """A socket that refuses connections until it listens, and its address."""
    with socket.socket() as bound:
        bound.bind(("127.0.0.1", 0))
        yield bound, f"127.0.0.1:{bound.getsockname()[1]}"


def test_the_core_gives_the_golden_hash(wine):
    recorded = (ROOT / "tests/golden/versions.txt").read_text().splitlines()[-1]
    assert wine(BUILT / "tests/golden/golden.exe") == recorded


@pytest.mark.parametrize("name, folder", [("core", "core"), ("client", "clients/c")])
def test_a_dll_exports_its_public_names_and_needs_only_windows(name, folder):
    dll = DLLS / f"slidebox-{name}.dll"
    run(ROOT / "tests/libraries/exports.sh", folder, dll)
    needed = re.findall(r"DLL Name: (\S+)", run("x86_64-w64-mingw32-objdump", "-p", dll))
    assert needed and {each.lower() for each in needed} <= {
        "kernel32.dll",
        "msvcrt.dll",
        "ws2_32.dll",
    }


@pytest.mark.parametrize("name", ["game.exe", "static_game.exe"])
def test_the_readme_game(wine, programs, name):
    with slidebox.serve(program=SERVER) as server:
        assert wine(programs / name, server.address) == "at 1.00, 0.90, 0.00"


@pytest.mark.parametrize("calls, rays", [(600, 3), (2, 100_000)], ids=["many", "large"])
def test_the_server_gives_the_bits_of_the_dll(call, address, calls, rays):
    assert call(address, calls=calls, rays=rays) == f"{calls} agreed"


def test_a_host_name_is_looked_up(call, address):
    assert call(address.replace("127.0.0.1", "localhost")) == "1 agreed"


def test_a_refused_connection_is_reported_or_fails_over(call, address, port):
    _, refusing = port
    assert re.fullmatch(rf"disconnected: {refusing}: .*\(Winsock error 10061\)", call(refusing))
    assert call(refusing, address) == "1 agreed"


def test_calls_are_sent_again_after_a_dropped_connection(call, address, port):
    listener, dropping = port
    listener.listen()

    def drop():
        with listener.accept()[0] as connection:
            connection.recv(1)

    thread = threading.Thread(target=drop, daemon=True)
    thread.start()
    assert call(dropping, address, calls=3, rays=20_000) == "3 agreed"
    thread.join()


def test_a_silent_server_times_out(call, port):
    listener, silent = port
    listener.listen()
    assert call(silent, timeout_ms=1000) == f"timeout: no reply within 1000 ms from {silent}"


def test_a_token(call, programs, monkeypatch):
    monkeypatch.setenv("SLIDEBOX_TOKEN", token := "a token that only this test has")
    with slidebox.serve(programs / "world.sbw", program=SERVER) as server:
        assert call(server.address, SLIDEBOX_TOKEN=token) == "1 agreed"
        assert call(server.address, SLIDEBOX_TOKEN="wrong").startswith("unauthorized: ")
