"""The metrics and the log, as Prometheus and the manual have them."""
import os
import re
import subprocess
from pathlib import Path

import pytest
from rig import Server, hills, replace, walks

ROOT = Path(__file__).parents[2]
NAMES = [b'say "hi"', b"two\nlines", b"back\\slash\\", b"tab\tand\rreturn", b"\xff\xfe", b"a} 1"]


@pytest.fixture
def metrics(tmp_path, maps):
    levels = [maps / os.fsdecode(name + b".obj") for name in NAMES]
    for level in levels:
        level.write_text(hills(2, 10))
    with Server(tmp_path, maps) as server, server.connect() as caller:
        replace(levels[1], hills(3, 10))
        server.reload()
        for name in [*NAMES, b'"absent"\n']:
            caller.send(walks(5, 1, world=name))
        caller.call('"\n')
        return server.get("/metrics")[1]


def test_promtool_accepts_them_whatever_the_worlds_are_named(metrics):
    check = subprocess.run(
        ["promtool", "check", "metrics"], input=metrics.encode(), capture_output=True
    )
    assert (check.returncode, check.stdout, check.stderr) == (0, b"", b"")
    assert 'slidebox_rows_total{method="move",world="two\\\\x0alines",outcome="ok"} 5\n' in metrics
    assert metrics.count("slidebox_world_info{") == len(NAMES) and "absent" not in metrics


def test_the_manual_lists_every_metric_and_event(metrics):
    manual = (ROOT / "docs" / "monitoring.md").read_text()
    tables = "".join(re.findall(r"^\|.*", manual, re.MULTILINE))
    listed = set(re.findall(r"`(\w+)`", tables))
    families = set(re.findall(r"^# TYPE (\w+)", metrics, re.MULTILINE))
    assert families == {name for name in listed if name.startswith(("slidebox_", "process_"))}
    events = re.findall(r'X\(\w+, "(\w+)"', (ROOT / "common" / "log.h").read_text())
    assert events and set(events + re.findall(r'reason="(\w+)"', metrics)) <= listed
