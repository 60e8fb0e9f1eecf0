"""Each recipe does what its page says, and the page quotes it truly."""
import json
import re
import sys
import textwrap

import numpy as np
import pytest
from stage import write_level
from test_pages import ROOT, SERVER, output_of

PAGE = (ROOT / "docs/recipes.md").read_text()
OUTCOMES = {
    "platforms": "straight up: lands 0.0 m behind, at height 1; "
    "sideways: lands 0.0 m behind, at height 0",
    "shots": "as seen: hits 1; not rewound: misses; door shut: misses; too old: misses",
    "swimming": "floats with its eyes 0.3 m above the water; leaves by ladder air at height 5",
    "knockback": "open: thrown 7.0 m, hits a wall at 0 m/s; cover: thrown 0.0 m, hits a wall at "
    "0 m/s; wall behind: thrown 1.7 m, hits a wall at 18 m/s",
    "pacing": "steady: 9.8 m; in bursts: 9.8 m; flooding: 9.8 m",
}


@pytest.mark.parametrize("name", OUTCOMES)
def test_a_recipe_has_its_outcome(name):
    printed = output_of(sys.executable, "-W", "error", ROOT / f"examples/recipes/{name}.py")
    assert printed.splitlines() == OUTCOMES[name].split("; ")


def test_the_page_quotes_the_programs():
    quotes = re.findall(r"\(\.\./(examples/recipes/\w+\.py)\).*?```python\n(.*?)```", PAGE, re.S)
    assert len(quotes) == PAGE.count("```python") > 0
    for path, quote in quotes:
        program = (ROOT / path).read_text()
        assert any(textwrap.indent(quote, " " * n) in program for n in (0, 4, 8)), path


def test_the_spawns_that_the_page_lists_are_off_the_roofs(tmp_path):
    walls = {f"x{x}": (x, 0, -9, x + 1, 6, 9) for x in (-10, 9)}
    walls |= {f"z{z}": (-9, 0, z, 9, 6, z + 1) for z in (-10, 9)}
    boxes = {
        "floor": (-9, -1, -9, 9, 0, 9),
        "hall": (2, 0, -9, 9, 4, 9),
        "door_1": (-4, 0, -9, -3, 6, 9),
    }
    level = write_level(tmp_path / "arena.obj", boxes | walls)
    flags = re.search(r"^slidebox check arena.obj (.*) > ", PAGE, re.M)[1].replace("'", "").split()
    spawns = np.array(
        json.loads(output_of(SERVER, "check", level, *flags, "--skip=promises"))["spawns"]
    )
    assert len(spawns) == 200 and (spawns[:, 1] < 0.01).all()
    assert spawns[:, 0].min() < -5 and 1 < spawns[:, 0].max() < 2
