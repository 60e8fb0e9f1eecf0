"""The programs in the README and the manual run as written, and their links lead somewhere."""

import json
import os
import re
import struct
import subprocess
import sys
from pathlib import Path

import pytest
import slidebox

ROOT = Path(__file__).resolve().parents[2]
SERVER = Path(os.environ.get("SLIDEBOX_SERVER") or ROOT / "build/slidebox").resolve()

# Sends what the README addresses to the default port to the test's own server.
REDIRECT = """
import socket
connect = socket.create_connection
socket.create_connection = lambda to: connect({{("127.0.0.1", 7450): ("127.0.0.1", {port})}}[to])
"""


def examples(page, language):
    """The page's programs, each with what the page says that it prints."""
    pattern = rf"```{language}\n(.*?)```\s+It prints `(.*?)`"
    return re.findall(pattern, (ROOT / page).read_text(), re.S)


def example(page, language):
    return examples(page, language)[0]


def output_of(*command):
    added = {"SLIDEBOX_SERVER": str(SERVER), "PYTHONPATH": str(ROOT / "clients/python/src")}
    return subprocess.check_output(command, env=os.environ | added, text=True, timeout=120).strip()


def floor_glb():
    """One large triangle, away from the origin."""
    corners = struct.pack("<9f", 100, 7, 100, 100, 7, 900, 900, 7, 100)
    gltf = {
        "asset": {"version": "2.0"},
        "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
        "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"}],
        "bufferViews": [{"buffer": 0, "byteLength": len(corners)}],
        "buffers": [{"byteLength": len(corners)}],
    }
    text = json.dumps(gltf).encode()
    text += b" " * (-len(text) % 4)
    chunks = struct.pack("<I4s", len(text), b"JSON") + text
    chunks += struct.pack("<I4s", len(corners), b"BIN") + corners
    return struct.pack("<4sII", b"glTF", 2, 12 + len(chunks)) + chunks


@pytest.mark.parametrize("own_level", [True, False])
def test_the_readme_leads_from_a_level_to_a_moving_character(own_level, tmp_path):
    level = "playground"
    if own_level:
        level = tmp_path / "arena.glb"
        level.write_bytes(floor_glb())
    readme = (ROOT / "README.md").read_text()
    assert re.findall(r"^build/slidebox (\w+) arena.glb", readme, re.M) == ["inspect", "serve"]
    assert "bounds" in output_of(SERVER, "inspect", level)
    program, printed = example("README.md", "python")
    assert "slidebox" not in program
    with slidebox.serve(level, program=SERVER) as server:
        redirect = REDIRECT.format(port=server.address.rpartition(":")[2])
        assert output_of(sys.executable, "-c", redirect + program) == printed


def test_the_page_on_movement_prints_what_it_says():
    found = examples("docs/movement.md", "python")
    assert len(found) == 2
    for program, printed in found:
        assert output_of(sys.executable, "-c", program) == printed


def test_the_core_embeds_with_libm_alone(tmp_path):
    program, printed = example("docs/embedding.md", "c")
    (tmp_path / "main.c").write_text(program)
    library = SERVER.parent / "core/libslidebox-core.a"
    include = f"-I{ROOT}/core/include"
    output_of("cc", include, tmp_path / "main.c", library, "-lm", "-o", tmp_path / "main")
    assert output_of(tmp_path / "main") == printed


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_every_link_leads_to_a_file_and_a_heading():
    broken = []
    for page in [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"), *ROOT.glob("*/*/README.md")]:
        prose = re.sub(r"```.*?```|`[^`]*`", "", page.read_text(), flags=re.S)
        for link in re.findall(r"\]\((?!https?:)([^)]+)\)", prose):
            path, _, anchor = link.partition("#")
            target = page.parent / path if path else page
            if not target.exists() or (anchor and anchor not in anchors(target)):
                broken.append(f"{page.relative_to(ROOT)}: {link}")
    assert not broken


def test_every_page_that_the_sources_name_exists():
    named = set()
    for folder, folders, files in os.walk(ROOT):
        folders[:] = [name for name in folders if not re.match(r"\.|build|node_modules", name)]
        for name in files:
            named.update(re.findall(rb"\bdocs/[a-z-]+\.md", Path(folder, name).read_bytes()))
    assert named and [page for page in named if not (ROOT / page.decode()).exists()] == []
