"""Checks the positions that clients claim, where each moves itself with a mover of its own.

Two movers never agree on a route, so this asks only what none can do: pass through a surface,
outrun its speed, or stay above the arc of a jump. Positions are centres, in metres with Y up.
"""
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
import slidebox
from numpy.typing import NDArray
from slidebox import batch

Floats = NDArray[np.float64]
Bools = NDArray[np.bool_]

# The game's rules.
SPEED, JUMP, GRAVITY, STEP = 5.0, 5.0, 9.81, 0.45
BODY = (0.3, 0.9, 0.3)
FLOOR_Y = np.cos(np.radians(50))  # Of the normal of the steepest floor.

# What is forgiven. Bullet's controller needs these; a tidier mover can do with less.
CORE = (0.1, 0.1, 0.1)  # A body may sink into things, but this much of its middle may not.
SPARE_SPEED, SPARE_METRES = 1.05, 2.0  # For clocks that drift, and for being pushed out of things.
SPARE_HEIGHT, SPARE_SECONDS = 0.45, 0.1  # On each jump.
NEAR_GROUND, BOUNCE_SECONDS = 0.2, 0.2  # Between claims, a body can land and be well up again.
NEAR_WALL, NEAR_CEILING = 0.05, STEP + 0.15  # A mover lifts a body by a step to look for one.
SLANT = 0.1  # The least vertical part of the normal of a slope or an overhang.
SCRAMBLE = 3.0  # How far up such a face a body may be squeezed.
SQUEEZE_METRES, SQUEEZE_SPEED = 6.0, 0.25  # What slanted ceilings can add at once, and for ever.
SCRAPING = 0.5  # The pace of a fall beside a wall or under a ceiling.

UP = np.array([0.0, 1.0, 0.0])


@dataclass
class Surroundings:
    is_clear: Bools  # The way here.
    stands: Bools
    ground: Floats  # The place where it does.
    touches: Bools
    normal_y: Floats  # Of what it touches.


class Checker:
    """Follows many players, a row each."""

    def __init__(
        self, client: slidebox.Client, position: Floats, shape: Literal["box", "capsule"] = "box"
    ) -> None:
        self.client, self.shape = client, shape
        self.position = np.zeros_like(position)  # The last claim that was accepted.
        self.stood = np.zeros_like(position)
        # The height that a jump began at, the lowest since it stood, the time since that jump,
        # and the distance that it has in hand.
        self.takeoff, self.lowest, self.airtime, self.spare = np.zeros((4, len(position)))
        self.squeeze = np.full(len(position), SQUEEZE_METRES)  # What is left of that.
        self.place(np.full(len(position), True), position)

    def place(self, who: Bools, position: Floats) -> None:
        """Tells of a spawn, a teleport or any other move that the game itself has made."""
        self.position[who] = self.stood[who] = position[who]
        self.takeoff[who] = self.lowest[who] = position[who, 1]
        self.airtime[who], self.spare[who] = 0, SPARE_METRES

    def check(
        self, claimed: Floats, dt: float | Floats, poses: Sequence[Any] = (), **filters: Any
    ) -> Bools:
        """Tells which claims are possible. The other players are put back where they last stood.

        `poses`, `off` and `mask` are those of a move.
        """
        # A claim is made after its ride, so the poses must not carry it again.
        still = [{k: v for k, v in pose.items() if not k.startswith("from_")} for pose in poses]
        delta, height = claimed - self.position, claimed[:, 1]
        near = self.look(claimed, delta, dt, poses=still, **filters)

        lowest = np.minimum(self.lowest, height)
        scrambles = ~near.stands & (abs(near.normal_y) > SLANT) & (near.normal_y < FLOOR_Y)
        takeoff = np.where(scrambles, np.minimum(height, lowest + SCRAMBLE), self.takeoff)
        airtime = np.where(scrambles, 0, self.airtime + np.where(near.touches, SCRAPING, 1) * dt)
        falling = np.maximum(airtime - JUMP / GRAVITY - SPARE_SECONDS - dt, 0)
        arc = JUMP**2 / (2 * GRAVITY) - GRAVITY / 2 * falling**2

        # A steep slope turns a fall into speed, and a slanted ceiling does that to a squeeze.
        saved = np.minimum(self.spare, SPARE_METRES) + SPARE_SPEED * SPEED * dt
        is_squeezed = (near.normal_y < -SLANT) & (near.normal_y > -0.99)
        gained = np.where(near.stands, 0, self.lowest - lowest)
        spare = saved + gained - np.hypot(delta[:, 0], delta[:, 2])
        squeeze = np.minimum(self.squeeze + SQUEEZE_SPEED * dt, SQUEEZE_METRES)
        wanted = np.minimum(2 * delta[:, 1], SPARE_METRES - spare)
        drawn = np.where(is_squeezed, np.clip(wanted, 0, squeeze), 0)
        spare += drawn

        possible: Bools = (
            near.is_clear & (spare >= 0) & (height <= takeoff + arc + STEP + SPARE_HEIGHT)
        )

        self.position = claimed.copy()
        self.takeoff = np.where(near.stands, np.clip(takeoff, near.ground[:, 1], height), takeoff)
        self.lowest = np.where(near.stands, near.ground[:, 1], lowest)
        self.airtime = np.where(near.stands, 0, airtime)
        self.stood[possible & near.stands] = near.ground[possible & near.stands]
        self.place(~possible, self.stood)
        self.spare = np.where(possible, spare, saved)
        self.squeeze = np.where(possible, squeeze - drawn, squeeze)
        return possible

    def look(
        self, claimed: Floats, delta: Floats, dt: float | Floats, **scene: Any
    ) -> Surroundings:
        reach = NEAR_GROUND + BOUNCE_SECONDS * np.minimum(abs(delta[:, 1]) / dt, JUMP)
        way = batch.sweep_columns(
            {"position": self.position, "delta": delta}, half_extents=CORE, outputs=["fraction"]
        )
        drop = batch.move_columns(
            {"position": claimed, "delta": np.outer(reach, -UP)},
            half_extents=BODY,
            shape=self.shape,
            outputs=["grounded", "position"],
        )
        feel = batch.sweep_columns(
            {"position": claimed + NEAR_CEILING * UP, "delta": np.outer(reach + NEAR_CEILING, -UP)},
            half_extents=(BODY[0] + NEAR_WALL, BODY[1], BODY[2] + NEAR_WALL),
            shape=self.shape,
            outputs=["hit", "normal"],
        )
        # A claim such as NaN makes its rows invalid, and their `fraction` is then 0.
        results = self.client.multi(way, drop, feel, **scene)
        dropped, felt = results[drop].columns, results[feel].columns
        return Surroundings(
            results[way].columns["fraction"] == 1,
            dropped["grounded"],
            dropped["position"],
            felt["hit"],
            felt["normal"][:, 1],
        )
