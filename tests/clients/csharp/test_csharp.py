"""Builds the C# binding outside the checkout, and runs its scenarios and its README."""
import os
import re
import shutil
import socket
import subprocess
from pathlib import Path

import pytest
import slidebox

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[2]
SERVER = ROOT / "build/slidebox"
SCENARIOS = re.findall(r"public void (?!Dispose)(\w+)\(\)", (HERE / "Scenarios.cs").read_text())


def run(*command, cwd=None, **variables):
    done = subprocess.run(
        command, cwd=cwd, env=os.environ | variables, capture_output=True, text=True, timeout=600
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def build(project, output):
    """The analysers run in each build, and their warnings fail it."""
    run("dotnet", "build", project, "-c", "Release", "-warnaserror", "-o", output)


@pytest.fixture(scope="module")
def copy(tmp_path_factory):
    folder = tmp_path_factory.mktemp("csharp")
    for part in "clients/csharp", "tests/clients/csharp":
        shutil.copytree(ROOT / part, folder / part, ignore=shutil.ignore_patterns("bin", "obj"))
    (folder / "build").symlink_to(ROOT / "build")
    return folder


@pytest.fixture(scope="module")
def built(copy):
    out = copy / "out"
    build(copy / "tests/clients/csharp", out)
    run("cc", "-shared", "-fPIC", HERE / "count_allocations.c", "-o", out / "count_allocations.so")
    run(SERVER, "bake", ROOT / "tests/protocol/examples.obj", "-o", out / "world.sbw")
    return out


@pytest.fixture(scope="module")
def address(built):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SLIDEBOX_TOKEN", "a token that only this test has")
        with slidebox.serve(f"é world={built}/world.sbw", program=SERVER) as server:
            yield server.address


@pytest.mark.parametrize("name", SCENARIOS)
def test_a_scenario(built, address, name):
    with socket.socket() as refusing:
        refusing.bind(("127.0.0.1", 0))
        arguments = [name, built / "world.sbw", address, f"127.0.0.1:{refusing.getsockname()[1]}"]
        counter = str(built / "count_allocations.so")
        run("dotnet", built / "Tests.dll", *arguments, LD_PRELOAD=counter)


@pytest.mark.parametrize("target", ["x86_64-linux-gnu", "x86_64-windows-msvc", "aarch64-linux-gnu"])
def test_structs_and_enums_are_those_of_c(built, tmp_path, target):
    facts = run("dotnet", built / "Tests.dll", "layouts")
    generated = (ROOT / "core/include/slidebox_methods.h").read_text()
    for struct in re.findall(r"typedef struct (\w+) {", generated):
        assert f"sizeof({struct})" in facts
    (tmp_path / "facts.c").write_text(facts)
    includes = [f"-I{ROOT}/{folder}/include" for folder in ("core", "clients/c")]
    flags = [f"--target={target}", "-ffreestanding", "-fsyntax-only", *includes]
    run("clang", *flags, tmp_path / "facts.c")


def test_the_readme_is_a_game(copy):
    readme = (ROOT / "clients/csharp/README.md").read_text()
    game = copy / "game"
    run("dotnet", "new", "console", "--no-restore", "--no-update-check", "-o", game)
    run("dotnet", "add", game, "reference", copy / "clients/csharp")
    (game / "Program.cs").write_text("".join(re.findall(r"```csharp\n(.*?)```", readme, re.S)))
    build(game, game / "out")
    run(SERVER, "bake", "playground", "-o", game / "playground.sbw")
    with slidebox.serve(program=SERVER) as server:
        printed = run("dotnet", "out/game.dll", server.address, cwd=game)
    assert printed.splitlines() == re.findall(r"It prints `(.*?)`", readme)
