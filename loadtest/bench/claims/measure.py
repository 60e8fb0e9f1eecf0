"""Counts the honest claims that examples/recipes/claims.py rejects, and prints a Markdown table."""
import argparse
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[3]
sys.path += [str(ROOT / "clients/python/src"), str(ROOT / "examples/recipes")]

import numpy as np  # noqa: E402
import slidebox  # noqa: E402
from claims import Checker, Floats  # noqa: E402

#: The ticks a second of each mover, and the flags of slidebox-players for it.
MOVERS: dict[str, tuple[int, list[str]]] = {
    "ours, a box at 140 Hz": (140, []),
    "ours, a capsule at 20 Hz": (20, ["--capsule"]),
    "Bullet's, a box at 60 Hz": (60, ["--bullet"]),
}
GENERATED = ["town", "offices", "stairwells"]


def play(
    client: slidebox.Client, level: str, mover: str, options: argparse.Namespace
) -> tuple[int, int]:
    """Counts the claims and those rejected. Players are put back as a game would put them."""
    rate, flags = MOVERS[mover]
    ticks = max(round(rate / options.claim_rate), 1)
    counts = {"players": options.players, "seed": options.seed, "rate": rate, "ticks": ticks}
    command = [options.build / "slidebox-players", level, *flags]
    command += [f"--{name}={value}" for name, value in counts.items()]
    bottom = client.info()["worlds"][0]["bounds"][0][1]
    rounds, rejected = options.seconds * rate // ticks, 0
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as players:

        def exchange(allowed: bytes) -> Floats:
            assert players.stdin and players.stdout
            players.stdin.write(allowed)
            players.stdin.flush()
            claims = players.stdout.read(24 * options.players)
            return np.frombuffer(claims).reshape(-1, 3) if claims else sys.exit("no players")

        homes = exchange(b"")
        checker = Checker(client, homes, "capsule" if "--capsule" in flags else "box")
        for _ in range(rounds):
            claimed = exchange(checker.position.tobytes())
            rejected += int((~checker.check(claimed, ticks / rate)).sum())
            checker.place(checker.position[:, 1] < bottom, homes)
    return rounds * options.players, rejected


def measure(level: str, mover: str, options: argparse.Namespace) -> tuple[int, int]:
    if level in GENERATED:
        with tempfile.TemporaryDirectory() as folder:
            printer = [options.build / "slidebox-players", "--print", level]
            file = Path(folder, f"{level}.obj")
            file.write_bytes(subprocess.check_output(printer))
            return measure(str(file), mover, options)
    with slidebox.serve(level, program=options.build / "slidebox") as server:
        with slidebox.Client(server.address, timeout=60) as client:
            return play(client, level, mover, options)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "levels", nargs="+", help=f"files in metres, Y up, playground or {GENERATED}"
    )
    parser.add_argument("--build", type=Path, default=ROOT / "build")
    parser.add_argument("--players", type=int, default=500)
    parser.add_argument("--seconds", type=int, default=20)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--claim-rate", type=float, default=20, help="claims a second")
    parser.add_argument("--mover", default="", help="only those whose names hold this")
    options = parser.parse_args()
    print("| mover | level | claims | rejected | in 10,000 |\n|---|---|---|---|---|")
    for mover in (name for name in MOVERS if options.mover in name):
        rows = [(Path(level).stem, *measure(level, mover, options)) for level in options.levels]
        rows.append(("all", sum(row[1] for row in rows), sum(row[2] for row in rows)))
        for name, made, rejected in rows:
            print(f"| {mover} | {name} | {made:,} | {rejected} | {1e4 * rejected / made:.2f} |")


if __name__ == "__main__":
    main()
