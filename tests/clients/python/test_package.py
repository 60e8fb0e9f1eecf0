"""The package, installed outside the checkout, runs the README's programs."""
import os
import shutil
import subprocess
import sys

import pytest
from support import PACKAGE, ROOT, readme_programs

PIP_INSTALL = "-m pip install --no-index --no-deps --no-build-isolation --target site".split()


def run(*command, cwd, **variables):
    done = subprocess.run(
        command, cwd=cwd, env=os.environ | variables, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def from_wheel(source, folder):
    run(sys.executable, "-m", "build", "--no-isolation", "--outdir", folder, cwd=source)
    [wheel] = folder.glob("slidebox-*-py3-none-any.whl")
    return wheel


def from_git(source, folder):
    git = ["git", "-c", "user.name=test", "-c", "user.email=test@localhost"]
    for command in ("init", "add clients", "commit --no-gpg-sign -m test"):
        run(*git, *command.split(), cwd=folder)
    return f"git+{folder.as_uri()}#subdirectory=clients/python"


@pytest.fixture(scope="module", params=[from_wheel, from_git])
def site(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp("install")
    leftovers = shutil.ignore_patterns("build", "dist", "*.egg-info", "__pycache__")
    source = shutil.copytree(PACKAGE, folder / "clients" / "python", ignore=leftovers)
    run(sys.executable, *PIP_INSTALL, request.param(source, folder), cwd=folder)
    return folder / "site"


@pytest.mark.parametrize("program, output", readme_programs(), ids=lambda text: text[:20])
def test_a_readme_program(site, tmp_path, program, output):
    command = [sys.executable, "-W", "error", "-c", program]
    assert run(*command, cwd=tmp_path, PYTHONPATH=str(site)) == output + "\n"


def test_it_has_the_projects_licence(site):
    [licence] = site.glob("slidebox-*.dist-info/**/LICENSE")
    assert licence.read_text() == (ROOT / "LICENSE").read_text()
    [metadata] = site.glob("slidebox-*.dist-info/METADATA")
    assert "MIT License" in metadata.read_text()


def test_it_is_marked_as_typed(site):
    assert (site / "slidebox" / "py.typed").exists()
