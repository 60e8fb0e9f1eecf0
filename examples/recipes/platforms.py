"""Rides a moving platform, and keeps its speed through a jump."""
import numpy as np
import slidebox
from stage import DT, FLOOR, Row, move, stage, standing_at


def tick(
    client: slidebox.Client, player: Row, poses: list[Row], wish: list[float], jump: float
) -> Row:
    drift = player.get("drift", np.zeros(3))
    moved = move(client, player, poses=poses, inputs=[{"wish": wish + drift, "jump": jump}])
    if moved["grounded"]:
        if "pose" in moved["ground"]:  # From now on the ride supplies that speed.
            moved["velocity"] -= drift * [1, 0, 1]
        drift = np.zeros(3)
    elif "carrier" in moved:  # It has just left.
        drift = np.divide(moved["carried"], DT)
        moved["velocity"] += drift
    return {**moved, "drift": drift}


def ride(client: slidebox.Client, wish: list[float]) -> tuple[float, float]:
    """Jumps after a second. Gives where it lands, along the ferry from its middle and in height."""
    player, speed = standing_at(0, 1, 0), 4
    for now in range(1, 600):
        x, before = speed * now * DT, speed * (now - 1) * DT
        pose = {"object": "ferry", "translation": [x, 0, 0], "from_translation": [before, 0, 0]}
        player = tick(client, player, [pose], wish if now >= 60 else [0, 0, 0], 5 * (now == 60))
        if now > 60 and player["grounded"]:
            break
    return player["position"][0] - x, player["position"][1]


if __name__ == "__main__":
    with stage(floor=FLOOR, ferry=(-1, 0.8, -1, 1, 1, 1)) as client:
        for name, wish in ("straight up", [0.0, 0, 0]), ("sideways", [0.0, 0, 5]):
            along, height = ride(client, wish)
            print(f"{name}: lands {abs(along):.1f} m behind, at height {height:.0f}")
