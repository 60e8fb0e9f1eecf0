"""Plays a client's inputs no faster than the server's clock, however many it sends."""
from collections import deque
from collections.abc import Callable

import slidebox
from stage import FLOOR, Row, move, stage, standing_at

MAX_BURST = 15  # The inputs that may come at once after a stall: a quarter of a second.


class Pacer:
    def __init__(self) -> None:
        self.waiting: deque[Row] = deque(maxlen=2 * MAX_BURST)  # The oldest are dropped.
        self.credit = 0

    def take(self) -> list[Row]:
        """Called once in each of the server's ticks, which earns one input."""
        if self.credit == MAX_BURST and not self.waiting:
            return [{}]  # A silent player still falls.
        self.credit = min(self.credit + 1, MAX_BURST)
        inputs = [self.waiting.popleft() for _ in range(min(self.credit, len(self.waiting)))]
        self.credit -= len(inputs)
        return inputs


def run(client: slidebox.Client, sends: Callable[[int], int]) -> float:
    player, pacer = standing_at(0, 0, 0), Pacer()
    for now in range(1, 121):
        pacer.waiting.extend([{"wish": [5, 0, 0]}] * sends(now))
        player = move(client, player, inputs=pacer.take())
    return float(player["position"][0])


if __name__ == "__main__":
    with stage(floor=FLOOR) as client:
        print(f"steady: {run(client, lambda now: 1):.1f} m")
        print(f"in bursts: {run(client, lambda now: 12 * (now % 12 == 0)):.1f} m")
        print(f"flooding: {run(client, lambda now: 10):.1f} m")
