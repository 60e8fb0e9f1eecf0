"""Judges a shot against the world as the shooter saw it."""
from collections import deque
from dataclasses import dataclass
from typing import Any

import numpy as np
import slidebox
from slidebox import batch
from stage import CHARACTER, FLOOR, Row, stage

MAX_REWIND_TICKS = 12


@dataclass
class Snapshot:
    tick: int
    feet: Any  # An array, with a row for each player.
    poses: list[Any]


def rewind(history: deque[Snapshot], seen: float) -> Row:
    """`seen` is the tick that the client was drawing, with its fraction. It may be a lie."""
    age = min(max(0, history[-1].tick - seen), len(history) - 1)
    newer, older = history[-1 - int(age)], history[-1 - int(np.ceil(age))]
    feet = newer.feet + (older.feet - newer.feet) * (age % 1)
    return {"bodies": [{"position": at, **CHARACTER} for at in feet], "poses": newer.poses}


def judge(client: slidebox.Client, history: deque[Snapshot], shots: list[Row]) -> list[int | None]:
    """Whom each shot hits. It starts at the eye that the server knows, not one that is claimed."""
    batches = []
    for shot in shots:
        eye = history[-1].feet[shot["by"]] + [0, 1.6, 0]
        ray: Any = {"position": eye, "delta": shot["aim"], "ignore_body": shot["by"]}
        batches.append(batch.raycast([ray], **rewind(history, shot["seen"])))
    return [result.rows[0].get("body") for result in client.multi(*batches)]


if __name__ == "__main__":
    history: deque[Snapshot] = deque(maxlen=MAX_REWIND_TICKS + 1)
    for now in range(61):  # Player 1 runs across, 10 m off. A door slides open at tick 53.
        door = {"object": "door", "translation": [0, 5 * (now >= 53), 0]}
        history.append(Snapshot(now, np.array([[0, 0, 0], [now / 10, 0, 10]]), [door]))
    cases = {
        "as seen": (54.5, 54.5),
        "not rewound": (54.5, 60),
        "door shut": (50, 50),
        "too old": (20, 20),
    }
    shots = [{"by": 0, "aim": [aimed / 5, 0, 20], "seen": seen} for aimed, seen in cases.values()]
    with stage(floor=FLOOR, door=(2, 0, 5, 4, 3, 5.1)) as client:
        for name, victim in zip(cases, judge(client, history, shots)):
            print(f"{name}: {'misses' if victim is None else f'hits {victim}'}")
