"""Throws players from a blast, unless they have cover."""
from typing import Any

import numpy as np
import slidebox
from stage import DT, FLOOR, Row, move, stage, standing_at

RADIUS, PUSH, LIFT, STUN_SECONDS = 8, 24, 3, 0.5
STUNNED = {"ground_acceleration": 8, "air_acceleration": 0}


def blast(client: slidebox.Client, centre: list[float], players: list[Row]) -> None:
    ways = [np.add(player["position"], [0, 0.9, 0]) - centre for player in players]
    rays: Any = [{"delta": way} for way in ways]
    for player, way, seen in zip(players, ways, client.sight(rays, position=centre).rows):
        distance = max(float(np.linalg.norm(way)), 0.01)
        if seen["visible"] and distance < RADIUS:
            kick = (PUSH * way / distance + [0, LIFT, 0]) * (1 - distance / RADIUS)
            player.update(velocity=player["velocity"] + kick, stun=STUN_SECONDS)


def tick(client: slidebox.Client, player: Row, wish: list[float]) -> Row:
    stun = player.get("stun", 0)
    grip = STUNNED if stun > 0 else {}
    moved = move(
        client, player, inputs=[{"wish": wish}], outputs=["default", "contact_speed"], **grip
    )
    slams = [contact["speed"] for contact in moved["contacts"] if contact["kind"] == "wall"]
    return {**moved, "stun": stun - DT, "slam": max([player.get("slam", 0), *slams])}


if __name__ == "__main__":
    starts = {"open": (4, 0, 0), "cover": (0, 0, 4), "wall behind": (-2, 0, 0)}
    players = [standing_at(*start) for start in starts.values()]
    with stage(floor=FLOOR, cover=(-1, 0, 2, 1, 3, 2.2), wall=(-4.01, 0, -5, -4, 4, 5)) as client:
        blast(client, [0, 0.9, 0], players)
        for _ in range(120):
            players = [tick(client, player, [0, 0, 0]) for player in players]
    for (name, start), player in zip(starts.items(), players):
        thrown = np.linalg.norm(np.subtract(player["position"], start))
        print(f"{name}: thrown {thrown:.1f} m, hits a wall at {player['slam']:.0f} m/s")
