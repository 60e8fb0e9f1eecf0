"""The clients against the real server."""
import pickle

import numpy as np
import pytest
import slidebox
from slidebox import MoveFlag
from support import BOX, LEVEL


def crowd(count):
    random = np.random.default_rng(1)
    position = random.uniform([-3, 0.76, -3], [3, 1, 1], (count, 3))
    return {"position": position, "delta": random.uniform([-2, -1, -2], [2, 0, 2], (count, 3))}


def move(columns, **shared):
    return lambda client: client.move_columns(columns, half_extents=BOX, **shared)


def test_a_column_of_none_is_absent(connect, server):
    client = connect(server.address)
    assert len(client.one(move({**crowd(2), "snap": None})).columns["position"]) == 2
    with pytest.raises(slidebox.Error, match="position is missing"):
        client.one(move({"position": None}, delta=[0, -1, 0]))


def test_a_negative_mask_means_its_bits_in_a_column_too(connect, server):
    columns = {"position": [[0, 2, 0]] * 2, "mask": [~2, ~1]}
    moved = connect(server.address).one(move(columns, delta=[0, -5, 0])).columns
    assert (moved["flags"] & MoveFlag.GROUNDED > 0).tolist() == [True, False]


def test_names_may_come_in_a_set(connect, server):
    client, columns = connect(server.address), {"position": [[0, 2, 0]]}
    moved = client.one(move(columns, delta=[0, -5, 0], mask={"default"}, off=set())).columns
    assert moved["flags"][0] & MoveFlag.GROUNDED


def test_rows_and_columns_give_the_same_bits(connect, server):
    client, columns = connect(server.address), crowd(200)
    rows = [{"position": p, "delta": d} for p, d in zip(columns["position"], columns["delta"])]
    in_rows = client.one(lambda c: c.move(rows, half_extents=BOX, snap=np.float32(0.25))).rows
    moved = client.one(move(columns, snap=0.25)).columns
    assert moved["position"].tolist() == [row["position"] for row in in_rows]
    assert (moved["flags"] & MoveFlag.GROUNDED > 0).tolist() == [r["grounded"] for r in in_rows]
    assert moved["contact_plane"].shape == (sum(len(row["contacts"]) for row in in_rows), 4)


@pytest.mark.parametrize(
    "recast",
    [
        np.asfortranarray,
        np.ndarray.tolist,
        lambda array: array.astype(np.float32),
        lambda array: array.astype(">f8"),
        lambda array: np.hstack([array, array])[:, :3],
    ],
)
def test_a_column_may_have_any_type_and_order(connect, server, recast):
    client = connect(server.address)
    plain = {name: (array * 64).round() / 64 for name, array in crowd(5).items()}
    other = {name: recast(array) for name, array in plain.items()}
    expected, got = client.together([move(plain), move(other)])
    assert np.array_equal(got.columns["position"], expected.columns["position"])


@pytest.mark.parametrize(
    "name, values, words",
    [
        ("position", np.zeros((3, 2)), r"shape is \(3, 2\); it must be \(rows, 3\)"),
        ("position", np.zeros(6), r"shape is \(6,\)"),
        ("snap", 1.0, r"shape is \(\)"),
        ("mode", [0, 256], "whole numbers"),
        ("mode", [0, np.nan], "whole numbers"),
        ("mode", ["walk", "fly"], "must hold numbers"),
        ("speed", [1, 2], "no column named 'speed'"),
    ],
)
def test_a_misshapen_column_is_refused(connect, server, name, values, words):
    with pytest.raises(slidebox.Error, match=words) as caught:
        connect(server.address).one(move({**crowd(2), name: values}))
    assert caught.value.code == "bad_request"


def test_columns_may_be_empty(connect, server):
    moved = connect(server.address).one(move({"position": [], "delta": np.zeros((0, 3))}))
    assert moved.columns["position"].shape == (0, 3)


def test_a_wrong_row_fails_alone(connect, server):
    client, columns = connect(server.address), crowd(3)
    columns["delta"][1, 0] = np.nan
    rows = [{"position": p, "delta": d} for p, d in zip(columns["position"], columns["delta"])]
    for moved in client.together([move(columns), lambda c: c.move(rows, half_extents=BOX)]):
        assert [(error.row, error.code) for error in moved.errors] == [(1, "bad_request")]
        with pytest.raises(slidebox.Error, match=r"rows\[1\].delta\[0\]"):
            moved.raise_for_errors()


def test_a_call_that_cannot_be_encoded_harms_no_other(connect, server):
    client = connect(server.address)
    with pytest.raises(TypeError, match="cannot hold a set"):
        client.one(lambda c: c.raycast([{"position": {1, 2, 3}}]))
    with pytest.raises(TypeError, match="move_columns"):
        client.one(lambda c: c.move(crowd(1)))
    assert client.one(lambda c: c.info())["protocol"] == 1


def test_a_unix_socket(connect, tmp_path):
    with slidebox.serve(f"yard={LEVEL}", listen=f"unix:{tmp_path}/s") as server:
        assert server.address == f"unix:{tmp_path}/s"
        assert connect(server.address).one(lambda c: c.info())["worlds"][0]["name"] == "yard"


def test_pipelining_more_than_the_server_buffers(connect, server):
    rays = {"position": np.tile([0.0, 20, 0], (50_000, 1)), "delta": np.ones((50_000, 3))}
    # 96 MB go out, and 170 MB come back.
    results = connect(server.address).together([lambda c: c.raycast_columns(rays)] * 40)
    assert [result.columns["fraction"].sum() for result in results] == [50_000] * 40


def test_a_call_past_the_limit_that_cannot_be_split_fails_alone(connect, server):
    client = connect(server.address)
    size = client.one(lambda c: c.info())["limits"]["call_bytes"]
    crowd = {"columns": {"position": bytes(size)}, "collide": True}
    steps = [lambda c: c.call("move", crowd), lambda c: c.info()]
    refused, info = client.together(steps)
    assert (refused.code, info["protocol"]) == ("too_large", 1)


def test_an_error_survives_pickling():
    error = pickle.loads(pickle.dumps(slidebox.Timeout("timeout", "too late")))
    assert (type(error), error.code, error.message) == (slidebox.Timeout, "timeout", "too late")
    assert isinstance(error, TimeoutError) and str(error) == "too late (timeout)"


def test_batches_that_workers_share_give_what_they_do_alone(connect, server):
    client, columns = connect(server.address), crowd(20_000)
    named = {"outputs": ["default", "contact_material"], "half_extents": BOX}
    steps = [
        lambda c: c.raycast_columns(columns, outputs=["object", "material"], off=["kerb"]),
        lambda c: c.move_columns(columns, **named),
        lambda c: c.sight_columns(columns),
    ]
    batches = [step(slidebox.batch) for step in steps]
    results = client.one(lambda c: c.multi(*batches))
    for batch, alone in zip(batches, client.together(steps)):
        np.testing.assert_equal(results[batch].columns, alone.columns)
        assert results[batch].names == alone.names
    assert set(results[0].names) == {"", "floor", "grass", "wall", "wire"}


def test_a_seed_keeps_all_its_bits(connect, server):
    client, seeds = connect(server.address), [1, 2**64 - 1, 2**64 - 2]
    rows = client.one(lambda c: c.spawn([{"seed": seed} for seed in seeds], half_extents=BOX)).rows
    columns = client.one(lambda c: c.spawn_columns({"seed": seeds}, half_extents=BOX)).columns
    assert columns["position"].tolist() == [row["position"] for row in rows]
    assert rows[1] != rows[2]


def test_bodies_and_poses_come_as_dicts_or_as_arrays(connect, server):
    client, shots = connect(server.address), [{"position": [-9, 1, 0], "delta": [20, 0, 0]}]
    as_dicts = [{"position": [x, 1, 0], "half_extents": BOX} for x in (5, -5)]
    as_arrays = {"position": [[5, 1, 0], [-5, 1, 0]], "half_extents": [BOX] * 2}
    for bodies in (as_dicts, as_arrays):
        tick = client.one(lambda c: c.multi(slidebox.batch.raycast(shots), bodies=bodies))
        assert tick[0].rows[0]["body"] == 1
    floor = client.one(lambda c: c.objects())["objects"].index("floor")
    poses = {"object": [floor], "translation": [[0, -3, 0]], "rotation": [[0, 0, 0, 2]]}
    found = client.one(lambda c: c.ground_columns({"position": [[0, 1, 0]]}, poses=poses)).columns
    assert (found["pose"].tolist(), found["point"][0, 1]) == ([0], pytest.approx(-3))


def test_colliding_players_replay_inputs_in_columns(connect, server):
    columns = {
        "position": [[-1, 0.76, -5], [1, 0.76, -5]],
        "ignore_body": [-1, -1],
        "input_count": [2, 0],
        "input_wish": [[9, 0, 0]] * 2,
    }
    moved = connect(server.address).one(move(columns, velocity=[0, 0, 0], dt=0.2, collide=True))
    assert moved.columns["position"][0, 0] == pytest.approx(1 - 2 * BOX[0], abs=0.01)
    assert 1 in moved.columns["contact_row"]
