"""A call past the limits goes in pieces. Most tests lower the limits, to compare with one call."""
import numpy as np
import pytest
import slidebox
from slidebox import batch
from slidebox._split import LIMITS
from support import BOX

COUNT = 101
BODIES = [{"position": [x, 1, 0], "half_extents": [0.5] * 3} for x in (-2, 2)]


def crowd():
    """Lists of several lengths, wrong rows, and names that the first rows never meet."""
    random = np.random.default_rng(1)
    legs, off = random.integers(0, 4, COUNT), random.integers(0, 2, COUNT)
    position = random.uniform([-4, 0.8, -4], [4, 2, 4], (COUNT, 3))
    position[: COUNT // 4, 1] = 50
    position[[3, 77]] = np.nan
    return {
        "position": position,
        "legs": random.uniform(-3, 3, (legs.sum(), 3)),
        "leg_count": legs,
        "off": random.integers(1, 4, off.sum()),
        "off_count": off,
        "ignore_body": random.integers(-1, 2, COUNT),
    }


def in_columns():
    outputs = ["default", "contact_object", "contact_material", "triggers"]
    return batch.move_columns(crowd(), half_extents=BOX, bodies=BODIES, outputs=outputs)


def in_rows(**shared):
    rows = [{"id": i, "position": position} for i, position in enumerate(crowd()["position"])]
    return batch.move(rows, delta=[1, -2, 0], half_extents=BOX, **shared)


def with_inputs():
    columns = {"input_count": np.arange(COUNT) % 3, "input_jump": np.arange(COUNT - 1) / 9}
    start = {"position": [0, 0.751, 0], "velocity": [0, 0, 0], "dt": 0.1}
    return batch.move_columns(columns, half_extents=BOX, **start)


def plain(result):
    if not isinstance(result, slidebox.Columns):
        return result
    named = np.array(result.names, object)
    columns = {
        name: list(named[column])
        if name.endswith(("object", "material", "name"))
        else column.tobytes()
        for name, column in result.columns.items()
    }
    return result.hash, result.errors, columns


@pytest.fixture(params=[{"rows": 7}, {"call_bytes": 900}])
def lower_limits(request, monkeypatch):
    return lambda: [monkeypatch.setitem(LIMITS, *item) for item in request.param.items()]


@pytest.mark.parametrize("make", [in_columns, in_rows, with_inputs])
def test_the_pieces_give_what_one_call_does(connect, server, lower_limits, make):
    client, call = connect(server.address), make()
    whole = call.read(client.one(lambda c: c.call(call.method, call.arguments)))
    lower_limits()
    pieces = call.read(client.one(lambda c: c.call(call.method, call.arguments)))
    assert plain(pieces) == plain(whole)
    assert make is with_inputs or [error.row for error in pieces.errors] == [3, 77]


def test_a_multi_keeps_its_fields_its_order_and_its_colliding_rows(connect, server, lower_limits):
    client = connect(server.address)
    batches = [in_columns(), in_rows(collide=True), in_rows(snap=-5), in_rows()]
    whole = client.one(lambda c: c.multi(*batches, off=["kerb"], bodies=BODIES))
    lower_limits()
    pieces = client.one(lambda c: c.multi(*batches, off=["kerb"], bodies=BODIES))
    assert [plain(pieces[i]) for i in (0, 1, 3)] == [plain(whole[i]) for i in (0, 1, 3)]
    with pytest.raises(slidebox.Error, match=r"batches\[2\]: snap"):
        pieces[2]


def test_the_real_limits_are_known_and_passed(connect, server):
    client = connect(server.address)
    assert LIMITS.items() <= client.one(lambda c: c.info())["limits"].items()
    drops = np.linspace(1, 9, LIMITS["rows"] + 1)
    rays = {"position": [0, 4, 0], "outputs": ["hit"]}
    found = client.one(lambda c: c.ground_columns({"max_drop": drops}, **rays))
    assert np.array_equal(found.columns["hit"][drops < 3.9], np.zeros((drops < 3.9).sum()))
    assert len(found.columns["hit"]) == len(drops) and found.columns["hit"][drops > 4].all()
    looks = [batch.ground([{"id": i}], **rays) for i in range(3 * LIMITS["batches"])]
    results = client.one(lambda c: c.multi(*looks))
    assert [result.rows[0]["id"] for result in results] == list(range(len(looks)))


@pytest.mark.parametrize(
    "columns, shared, words",
    [
        ({"snap": np.zeros(250_001)}, {"collide": True}, "250001 rows that collide"),
        ({"snap": [0, 0]}, {"poses": {"object": np.ones(20_000, int)}}, "poses has 20000"),
        ({"snap": np.zeros(1_000_001), "max_slope": [9]}, {}, "1000001 rows"),
    ],
)
def test_what_halving_cannot_mend_is_refused(connect, server, columns, shared, words):
    row = {"position": [0, 1, 0], "delta": [0, 0, 0], "half_extents": BOX}
    with pytest.raises(slidebox.Error, match=words):
        connect(server.address).one(lambda c: c.move_columns(columns, **row, **shared))


def reloading(peer):
    """Has room to answer two rows, and changes its world after the fifth call."""
    for number, call in enumerate(peer):
        [arguments], world = call[3], "old" if number < 5 else "new"
        if arguments.get("hash", world) != world:
            peer.reply(call, code="wrong_hash")
        elif len(arguments["rows"]) > 2:
            peer.reply(call, code="too_large")
        else:
            peer.reply(
                call, {"hash": world, "rows": [{**r, "in": world} for r in arguments["rows"]]}
            )


def test_a_long_reply_comes_in_pieces_from_one_version_of_the_world(connect, fake):
    rows = [{"id": i} for i in range(7)]
    result = connect(fake(reloading).address).one(lambda c: c.sight(rows))
    assert (result.hash, result.rows) == ("new", [{"id": i, "in": "new"} for i in range(7)])
    with pytest.raises(slidebox.Error, match="wrong_hash"):
        connect(fake(reloading).address).one(lambda c: c.sight(rows, hash="old"))
