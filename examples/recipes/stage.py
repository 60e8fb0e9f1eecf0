"""What the recipes share: a character, and a server with a level of boxes."""
import json
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import product
from pathlib import Path
from typing import Any

import slidebox

DT = 1 / 60
CHARACTER: dict[str, Any] = {"half_extents": [0.3, 0.9, 0.3], "origin": "feet"}

Row = dict[str, Any]
#: The low corner, and then the high one.
Box = Sequence[float]

FLOOR = (-50, -1, -50, 50, 0, 50)
_FACES = [(1, 2, 4, 3), (5, 7, 8, 6), (1, 5, 6, 2), (3, 4, 8, 7), (1, 3, 7, 5), (2, 6, 8, 4)]


def write_level(path: Path, boxes: dict[str, Box], triggers: Sequence[str] = ()) -> Path:
    lines = []
    for name, box in boxes.items():
        lines.append(f"o {name}")
        lines += [f"v {x} {y} {z}" for x, y, z in product(*zip(box[:3], box[3:]))]
        lines += ["f " + " ".join(str(corner - 9) for corner in face) for face in _FACES]
    path.write_text("\n".join(lines) + "\n")
    rules = [{"object": name, "trigger": True} for name in triggers]
    path.with_suffix(".slidebox.json").write_text(json.dumps({"rules": rules}))
    return path


@contextmanager
def stage(triggers: Sequence[str] = (), **boxes: Box) -> Iterator[slidebox.Client]:
    with tempfile.TemporaryDirectory() as folder:
        level = write_level(Path(folder, "stage.obj"), boxes, triggers)
        with slidebox.serve(level) as server, slidebox.Client(server.address, timeout=60) as client:
            yield client


def standing_at(x: float, y: float, z: float) -> Row:
    return {"position": [x, y + 0.001, z], "velocity": [0, 0, 0]}


def move(client: slidebox.Client, player: Row, **fields: Any) -> Row:
    """One tick of one player. A real game puts all of them in one call."""
    row: Any = {"position": player["position"], "velocity": player["velocity"]}
    reply = client.move([row], dt=DT, **CHARACTER, **fields)
    reply.raise_for_errors()
    return dict(reply.rows[0])
