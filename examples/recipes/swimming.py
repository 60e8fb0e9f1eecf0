"""Swims across a pool, and climbs a ladder out of it."""
from itertools import groupby
from typing import Any

import numpy as np
import slidebox
from stage import CHARACTER, DT, FLOOR, Row, move, stage, standing_at

RUN, SWIM, CLIMB, FLOAT = 5, 2, 2, 0.5  # Metres a second.
WATER_GRIP = 1 - np.exp(-6 * DT)


def medium(client: slidebox.Client, player: Row) -> str:
    """Water counts at the chest, so that a player wades in the shallows and floats head out."""
    body: Any = {"position": player["position"], **CHARACTER}
    chest: Any = {"position": np.add(player["position"], [0, 1.3, 0]), "half_extents": [0.01] * 3}
    around, at_chest = client.overlap([body, chest], outputs=["triggers"]).rows
    if any(trigger["name"] == "ladder" for trigger in around["triggers"]):
        return "ladder"
    return "water" if any(each["name"] == "water" for each in at_chest["triggers"]) else "air"


def tick(client: slidebox.Client, player: Row, within: str, heading: Any, climb: float) -> Row:
    """`heading` is a unit vector, or zero. `climb` is from -1 to 1."""
    if within == "ladder":
        velocity = CLIMB * (heading + [0, climb, 0])
        return move(client, {**player, "velocity": velocity}, mode="fly")
    if within == "water":
        velocity = np.array(player["velocity"], float)
        velocity += (SWIM * heading + [0, FLOAT, 0] - velocity) * WATER_GRIP
        return move(client, {**player, "velocity": velocity}, mode="fly")
    return move(client, player, inputs=[{"wish": RUN * heading}])


if __name__ == "__main__":
    pool = {"water": (0, 0, -5, 10, 3, 5), "ladder": (9.8, 0, -0.5, 10, 5.1, 0.5)}
    with stage(list(pool), floor=FLOOR, deck=(10, 0, -5, 30, 5, 5), **pool) as client:
        player, eyes = standing_at(1, 0, 0), []
        media: list[str] = []
        while player["position"][0] < 12 and len(media) < 1200:
            media.append(medium(client, player))
            swims_on = np.array([len(media) > 300, 0, 0])
            player = tick(client, player, media[-1], swims_on, climb=1)
            eyes.append(player["position"][1] + 1.6)
    print(f"floats with its eyes {eyes[299] - 3:.1f} m above the water")
    print(
        "leaves by", *[name for name, _ in groupby(media)][-2:], f"at height {eyes[-1] - 1.6:.0f}"
    )
