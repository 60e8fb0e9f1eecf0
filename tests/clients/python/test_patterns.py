"""Patterns in `off`, in a world with so many names that the server's loop must hand them on."""
import pytest
import slidebox
from slidebox import batch
from support import BOX, PATIENCE

NAMES = [f"tree_{i}" for i in range(20_000)] + ["front_door", "back_door", "wall"]
SHOT = {"position": [-3.5, 0.1, 0.1], "delta": [9, 0, 0]}


@pytest.fixture(scope="module")
def client(tmp_path_factory):
    level = tmp_path_factory.mktemp("level") / "wood.obj"
    places = enumerate(NAMES, 1 - len(NAMES))
    faces = (f"o {name}\nv {x} -9 -9\nv {x} 20 -9\nv {x} -9 20\nf -3 -2 -1\n" for x, name in places)
    level.write_text("".join(faces))
    with slidebox.serve(level) as server:
        with slidebox.Client(server.address, timeout=PATIENCE) as client:
            yield client


def test_a_long_search_gives_the_same_wherever_it_is_asked_for(client):
    off, shot = ["*_door", "tree_1999?"], {**SHOT, "outputs": ["object"]}
    results = [
        client.raycast([{}], off=off, **shot),
        client.raycast([{}, {"off": off}], **shot),
        client.multi(batch.raycast([{}], **shot), off=off)[0],
        client.multi(batch.raycast([{}], off=off, **shot), batch.sight([SHOT], off=["wall"]))[0],
    ]
    assert [result.rows[-1]["object"] for result in results] == ["wall"] * 4
    moved = client.move([{"off": off}], collide=True, half_extents=BOX, **SHOT).rows[0]
    assert moved["position"][0] == pytest.approx(-BOX[0], abs=0.01)


@pytest.mark.parametrize(
    "off, words", [(["tree_*"], "past its limit"), (["*_door"] * 4000, "takes too long")]
)
def test_a_row_past_a_limit_fails_alone(client, off, words):
    result = client.raycast([{"off": off}, {}], **SHOT)
    assert [error.row for error in result.errors] == [0] and words in result.errors[0].message
    with pytest.raises(slidebox.Error, match=words):
        client.raycast([SHOT], off=off)


def test_center_is_centre_in_rows_and_bodies(client):
    def drop(origin):
        box = {"half_extents": BOX, "origin": origin}
        row = {"position": [5, 3, 0], "delta": [0, -9, 0], **box}
        return client.move([row], bodies=[{"position": [5, 0, 0], **box}]).rows[0]["position"]

    assert drop("center") == drop("centre") == pytest.approx([5, 2 * BOX[1], 0], abs=0.01)
