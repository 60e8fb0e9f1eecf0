"""The recipe that checks claims passes honest players, and stops each kind of cheat."""
import argparse
import subprocess

import measure
import numpy as np
import pytest
import slidebox
from claims import Checker
from stage import FLOOR, write_level
from test_pages import SERVER

DT = 0.05
STANDING = 0.901
# Each lies across a lane of its own, along which a player sets out from x = 0.
WALL, CLIFF, SLANT, OPEN, LIFT, EAVES = 0, 10, 20, 30, 40, -20
SHEETS = """o sheets
v 3 0 -4\nv 3 9 -4\nv 3 9 4\nv 3 0 4\nf -4 -3 -2 -1
v 3 0 16\nv 9 12 16\nv 9 12 24\nv 3 0 24\nf -4 -3 -2 -1
o eaves
v -90 1.9 -21\nv 90 1.9 -21\nv 0 4.9 -15\nf -3 -2 -1
"""


@pytest.fixture(scope="module")
def client(tmp_path_factory):
    boxes = {
        "floor": FLOOR,
        "cliff": (3, 0, 6, 9, 2.5, 14),
        "lift": (-1, -0.2, LIFT - 1, 1, 0, LIFT + 1),
    }
    level = write_level(tmp_path_factory.mktemp("level") / "lanes.obj", boxes)
    level.write_text(level.read_text() + SHEETS)
    with slidebox.serve(level, program=SERVER) as server:
        with slidebox.Client(server.address, timeout=60) as client:
            yield client


def accepted(client, lane, path, dt=DT, scene=lambda time: {}):
    """The time and the place of the feet at the last claim before the first that is rejected."""
    checker = Checker(client, np.array([[0, STANDING, lane]]))
    last = (0, 0, 0)
    for time in np.arange(1, 10 / dt) * dt:
        x, y = path(time)
        if not checker.check(np.array([[x, y + STANDING, lane]]), dt, **scene(time))[0]:
            assert checker.position[0, 1] == pytest.approx(STANDING, abs=0.01), "it is put back"
            return last
        last = (time, x, y)
    return None


@pytest.mark.parametrize("speed, dt", [(5, DT), (0.4, DT), (5, 0.25), (5, 1 / 60)])
def test_a_wall_of_no_thickness_is_never_crossed(client, speed, dt):
    assert accepted(client, OPEN, lambda t: (speed * t, 0), dt) is None
    assert 2 < accepted(client, WALL, lambda t: (speed * t, 0), dt)[1] < 3


@pytest.mark.parametrize(
    "opened", [{"off": ["sheets"]}, {"poses": [{"object": "sheets", "translation": [0, 3, 0]}]}]
)
def test_a_door_is_passed_only_while_it_is_open(client, opened):
    path = lambda t: (4 * t, 0)  # noqa: E731
    assert accepted(client, WALL, path, scene=lambda t: opened) is None
    assert accepted(client, WALL, path, scene=lambda t: opened if t < 0.5 else {})[1] < 3


@pytest.mark.parametrize("speed", [1, 5])
def test_a_lift_is_ridden_up_and_down(client, speed):
    def height(time):
        return speed * (5 - abs(time - 5))

    def scene(time):
        now, before = [0, height(time), 0], [0, height(time - DT), 0]
        return {"poses": [{"object": "lift", "translation": now, "from_translation": before}]}

    assert accepted(client, LIFT, lambda t: (0, height(t)), scene=scene) is None
    assert accepted(client, OPEN, lambda t: (0, height(t)), scene=scene)[2] < 2.2


@pytest.mark.parametrize("speed", [0.5, 2, 20])
@pytest.mark.parametrize("x", [2.6, 2.699, 2.8])
def test_a_cliff_is_not_climbed(client, speed, x):
    path = lambda t: (min(5 * t, x), max(t - 1, 0) * speed)  # noqa: E731
    assert accepted(client, CLIFF, path)[2] < 2.2


@pytest.mark.parametrize("speed", [1, 5])
@pytest.mark.parametrize("scramble", [0, 3])
def test_a_slanted_cliff_is_climbed_no_further_than_a_scramble(
    client, monkeypatch, speed, scramble
):
    monkeypatch.setattr("claims.SCRAMBLE", scramble)

    def path(time):
        height = max(time - 1, 0) * speed
        return min(5 * time, 2.699) + height / 2, height

    assert accepted(client, SLANT, path)[2] < 2.2 + scramble


@pytest.mark.parametrize("height", [0.3, 1, 2])
@pytest.mark.parametrize("speed", [0, 4])
def test_hovering_ends(client, height, speed):
    assert accepted(client, OPEN, lambda t: (speed * t, min(5 * t, height)))[0] < 1.5


def test_a_second_jump_in_the_air_is_caught(client):
    arc = lambda t: 5 * t - 4.905 * t * t  # noqa: E731
    assert accepted(client, OPEN, lambda t: (4 * t, arc(t % 1.019))) is None
    assert accepted(client, OPEN, lambda t: (0, arc(min(t, 0.5)) + arc(max(t - 0.5, 0))))[0] < 1


@pytest.mark.parametrize("times, seconds", [(2, 0.5), (1.2, 3)])
@pytest.mark.parametrize("hop", [0, 1])
def test_speed_is_caught_even_after_a_rest(client, times, seconds, hop):
    path = lambda t: (times * 5 * max(t - 2, 0), hop * abs(np.sin(np.pi * t)))  # noqa: E731
    assert 2 < accepted(client, OPEN, path)[0] < 2 + seconds


@pytest.mark.parametrize("bob", [0.2, 0.45, 0.8])
def test_bobbing_under_a_slanted_ceiling_earns_only_a_head_start(client, bob):
    checker = Checker(client, np.array([[0, STANDING, EAVES]]))
    covered = 0
    for claim in range(1, 600):  # To and fro, at 8 m/s.
        x = 0.4 * abs((claim + 50) % 100 - 50)
        if not checker.check(np.array([[x, STANDING + bob * (claim % 2), EAVES]]), DT)[0]:
            break
        covered += 0.4
    assert 2 + 1.05 * 5 * claim * DT < covered <= 8 + 1.1 * 5 * claim * DT


def test_being_rejected_earns_no_distance(client):
    checker = Checker(client, np.array([[0, STANDING, OPEN]]))
    for stride in [9, 1.5] * 20:
        checker.check(checker.position + [stride, 0, 0], DT)
    assert 10 < checker.position[0, 0] <= 2 + 1.05 * 5 * 40 * DT


@pytest.mark.filterwarnings("ignore:invalid value")
@pytest.mark.parametrize("nonsense", [np.nan, np.inf, -1e30])
def test_nonsense_is_rejected_and_forgotten(client, nonsense):
    start = np.array([[0, STANDING, OPEN]] * 3)
    checker = Checker(client, start)
    assert list(checker.check(start + [[nonsense, 0, 0], [0, nonsense, 0], [0, 0, 0]], DT)) == [
        0,
        0,
        1,
    ]
    assert checker.check(start, DT).all()


@pytest.mark.parametrize("mover", measure.MOVERS)
@pytest.mark.parametrize("level", ["playground", "stairwells"])
def test_honest_players_pass(level, mover):
    probe = [SERVER.parent / "slidebox-players", "playground", *measure.MOVERS[mover][1]]
    if b"no Bullet" in subprocess.run(probe, input=b"", capture_output=True).stderr:
        pytest.skip("this build has no Bullet")
    options = argparse.Namespace(build=SERVER.parent, players=50, seconds=5, seed=7, claim_rate=20)
    assert measure.measure(level, mover, options) == (5000, 0)
