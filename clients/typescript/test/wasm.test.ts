// The WebAssembly mover against the real server.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { LocalWorld, type Mesh, readBakedMesh, SlideboxError } from "slidebox/wasm";
import { bake, connect, LEVEL, PACKAGE, serve } from "./support.js";

const half_extents = [0.3, 0.9, 0.3];
const FLOOR = { vertices: [-9, 0, -9, 9, 0, -9, 0, 0, 9], indices: [0, 1, 2] };
const DROP = { half_extents, rows: [{ position: [0, 2, 0], delta: [0, -3, 0] }] };

type Call = [method: string, args: object];
type Batch = [method: string, shared: object, rows: Record<string, number | number[]>[]];

/** The result or the error, so that both can be compared. */
async function outcome(mover: object, [method, args]: Call): Promise<unknown> {
  try {
    return await (Reflect.get(mover, method) as (args: object) => unknown).call(mover, args);
  } catch (error) {
    assert(error instanceof SlideboxError, String(error));
    return { code: error.code, message: error.message };
  }
}

function randomRows(count: number) {
  let state = 1;
  const between = (low: number, high: number) =>
    low + ((high - low) * (state = (state * 48271) % 0x7fffffff)) / 0x7fffffff;
  return Array.from({ length: count }, () => ({
    position: [between(-22, 22), between(0.5, 3), between(-22, 22)],
    delta: [between(-4, 4), between(-3, 1), between(-4, 4)],
  }));
}

function* callsOfEveryMethod(): Generator<Call> {
  const casts = randomRows(1100);
  const points = casts.map(({ position }) => ({ position }));
  const speeds = casts.map(({ position, delta }) => ({ position, velocity: delta }));
  const names = ["default", "object", "material"];
  const contacts = ["object", "material", "fraction", "speed"].map((part) => `contact_${part}`);
  const batches: Batch[] = [
    ["move", { half_extents, outputs: ["default", "flags", "contacts", ...contacts] }, casts],
    ["move", { half_extents, dt: 0.5, origin: "feet", resize: [0.3, 0.5, 0.3] }, speeds],
    ["move", { half_extents, legs: casts.slice(0, 3).map(({ delta }) => delta) }, points],
    ["sweep", { half_extents, outputs: names, off: ["wall", "ground"] }, casts],
    ["raycast", { outputs: names }, casts],
    ["overlap", { half_extents }, points],
    ["sight", {}, casts],
    ["ground", { max_slope: 30 }, points],
    ["place", { half_extents }, points],
    ["spawn", { half_extents }, casts.slice(0, 50).map((_, seed) => ({ seed }))],
  ];
  yield* inBothForms(batches);
}

function* inBothForms(batches: Batch[]): Generator<Call> {
  for (const [method, shared, rows] of batches) {
    const columns = Object.keys(rows[0]!).map((name) => [name, rows.flatMap((row) => row[name])]);
    yield [method, { ...shared, rows }];
    yield [method, { ...shared, columns: Object.fromEntries(columns) as object }];
  }
}

function* callsOfWhatMoves(): Generator<Call> {
  const casts = randomRows(300).map(({ position: [x, y, z], delta }) => ({
    position: [x! / 2, y!, z! / 2],
    delta,
  }));
  const points = casts.map(({ position }) => ({ position }));
  const speeds = casts.map(({ position, delta }) => ({ position, velocity: delta }));
  const shapes = ["box", "cylinder", "capsule", "ellipsoid"];
  const bodies = points.slice(0, 40).map(({ position: [x, , z] }, i) => {
    return { position: [z, 1, x], half_extents, shape: shapes[i % 4], layers: 1 + (i % 3) };
  });
  const turn = { rotation: [0, 0.2, 0, 1], from_rotation: [0, 0.1, 0, 1], pivot: [1, 0, 1] };
  const poses = [
    { object: "kerb", translation: [0, 0.2, 0], from_translation: [0.3, 0, 0] },
    { object: "wall", ...turn },
    { object: "floor", translation: [0.1, 0.4, 0], from_translation: [0, 0.3, 0] },
  ];
  const inputs = [{ wish: [4, 0, 1] }, { jump: 3 }, {}];
  const asked = { outputs: ["default", "triangle", "object", "material", "triggers"] };
  for (const shape of shapes) {
    const body = { half_extents, shape };
    const batches: Batch[] = [
      ["move", { ...body, collide: true }, casts],
      ["move", { ...body, dt: 0.1, inputs, collide: true, outputs: ["legs", "contacts"] }, speeds],
      ["move", { ...body, dt: 0.5, mode: "bounce", friction: 0.1 }, speeds],
      ["sweep", body, casts],
      ["raycast", { ...asked, ignore_body: 3 }, casts],
      ["overlap", { ...body, ...asked }, points],
      ["ground", {}, points],
      ["place", body, points],
    ];
    const calls = [...inBothForms(batches)];
    yield ["multi", { bodies, poses, batches: calls }];
    yield ["move", { ...calls[0]![1], bodies }];
  }
  const columns = { position: [0, 1, 0, 2, 1, 2], half_extents: [1, 1, 1, 1, 2, 1], shape: [0, 2] };
  const lifted = { object: [1], translation: [0, 1, 0] };
  const batches = [{}, { bodies: [] }, { bodies: columns }, { poses: lifted }];
  yield [
    "multi",
    { bodies, poses, batches: batches.map((own) => ["raycast", { ...own, rows: casts }]) },
  ];
  yield ["raycast", { rows: casts }];
}

function* oddCalls(): Generator<Call> {
  const [position, delta] = [[0, 2, 0], [0, -3, 0]]; // prettier-ignore
  const shared = { half_extents, position, delta };
  // prettier-ignore
  const fields = [
    {}, { position: [-0, 1, -0], delta: [-0, -0, -0] }, { position: [NaN, 0, 0] }, { position: [1] },
    { position: [1, "2", 3] }, { position: new Float64Array(3) }, { half_extents: [1, -1, 1] },
    { snap: "far" }, { snap: null }, { mode: "swim" }, { mode: 1 }, { mode: "fly" }, { dt: 1 },
    { velocity: [1e5, 0, 0], dt: 1 }, { colour: 1 }, { mask: 0 }, { mask: ~1 }, { mask: 0.5 },
    { mask: ["default"] }, { mask: ["water"] }, { mask: [1] }, { off: [1, 0] }, { off: [99] },
    { off: ["nothing"] }, { off: "all" }, { off: [true] }, { off: Array(4001).fill(0) }, { legs: [] },
    { legs: [delta, [9, 0, 0]] }, { legs: [[1]] }, { legs: Array(65).fill(delta) }, { legs: 1 },
    { off: ["*"] }, { off: ["[a-m]*", "*r*", 1] }, { off: ["x*"] }, { off: [""] },
    { origin: "center" }, { origin: "middle" }, { bodies: 1 }, { bodies: [1] }, { bodies: [{ position }] },
    { bodies: [{ position, half_extents, layers: [] }] }, { bodies: [{ position, half_extents, colour: 1 }] },
    { bodies: { position } }, { bodies: { position: [1, 2] } }, { bodies: {} }, { poses: [{ object: "dor" }] },
    { poses: [{ object: 99 }] }, { poses: [{ object: 1, rotation: [0, 0, 0, 0] }] }, { poses: [{ object: true }] },
    { poses: [{ object: 1, rotation: [1] }] }, { poses: Array(16385).fill({ object: 1 }) }, { collide: 1 },
    { collide: false }, { collide: true }, { ignore_body: -1 }, { ignore_body: 0.5 }, { layers: ["water"] },
    { mode: "bounce" }, { inputs: [] }, { velocity: delta, dt: 1, inputs: [] }, { inputs: [{ jump: "high" }] },
    { velocity: delta, dt: 1, inputs: Array(65).fill({}) },
  ];
  for (const each of fields) yield ["move", { ...shared, ...each, rows: [{}] }];
  yield [
    "move",
    { ...shared, collide: true, rows: [{}, { snap: -2 }, 3, { position: [0, 9, 0] }] },
  ];
  yield ["raycast", { rows: [], collide: true }];
  yield [
    "move",
    {
      ...shared,
      rows: [
        ...fields.filter((each) => !("poses" in each)),
        { id: "a" },
        { id: 7, dt: 0 },
        { id: [] },
        3,
      ],
    },
  ];
  // prettier-ignore
  const envelopes = [
    {}, { rows: [] }, { rows: 1 }, { rows: [], columns: {} }, { rows: [], hash: "0" },
    { rows: [], outputs: "position" }, { rows: [], outputs: ["hit"] }, { rows: [], outputs: [1] },
    { rows: [{}], outputs: ["ground", "triggers", "leg_count"] }, { columns: {} },
    { columns: { position: [] } }, { columns: { position: [1, 2] } }, { columns: { seed: [1] } },
    { columns: { position, snap: [1, 2] } }, { columns: { snap: [1, -1, 2, NaN], mode: [0, 0, 7, 0] } },
    { columns: { velocity: delta } }, { columns: { legs: delta } }, { columns: { off_count: [0] } },
    { columns: { legs: delta, leg_count: [2] } }, { columns: { legs: delta, leg_count: [0, 1] } },
    { columns: { off: [2, 1, 99], off_count: [2, 1], mask: [1, 3] }, outputs: ["default", "triggers"] },
    { columns: { input_count: [2, 0], input_jump: [0, 3], ignore_body: [-1, 0] }, delta: null, velocity: delta, dt: 0.1 },
    { columns: { input_jump: [1] } }, { columns: { input_count: [2], input_jump: [1] } },
  ];
  for (const each of envelopes) yield ["move", { ...shared, ...each }];
  yield ["move", { half_extents, delta, columns: { position: null } }];
  yield ["spawn", { half_extents, rows: [{ seed: 2 ** 60 }, { seed: -1 }, { seed: 0.5 }, {}] }];
  const batches = [["move", DROP], ["move", { ...DROP, mask: 1 }], ["fly", {}], ["move", {}], ["move", { hash: "" }]]; // prettier-ignore
  for (const each of [{}, { mask: 0 }, { off: ["nothing"] }, { snap: 1 }]) {
    yield ["multi", { batches, ...each }];
  }
  yield ["objects", {}];
}

for (const [name, level, calls] of [
  ["every method gives the server's bits", "playground", callsOfEveryMethod],
  ["bodies, poses, inputs and round shapes give the server's bits", LEVEL, callsOfWhatMoves],
  ["odd and wrong calls get the server's answers", LEVEL, oddCalls],
] as const) {
  test(name, async (t) => {
    const client = connect(t, (await serve(t, level === LEVEL ? [level] : [])).address);
    const world = await LocalWorld.fromBaked(bake(level));
    const { movement_version, worlds } = await client.info();
    world.assertMatches({ hash: worlds[0]!.hash, movement_version });
    assert.deepEqual(world.info().worlds, [{ ...worlds[0], name: "" }]);
    for (const call of calls()) {
      const local = await outcome(world, call);
      assert.deepEqual(local, await outcome(client, call));
      if (calls !== oddCalls) assert.doesNotMatch(JSON.stringify(local), /"bad_request"/);
    }
  });
}

test("the triangles of a baked world make the same world", async () => {
  const baked = bake(LEVEL);
  const world = await LocalWorld.fromMesh(await readBakedMesh(baked));
  assert.equal(world.hash, (await LocalWorld.fromBaked(baked)).hash);
});

test("another world or another mover is caught on joining", async () => {
  const world = await LocalWorld.fromMesh(FLOOR);
  const other = await LocalWorld.fromMesh({ ...FLOOR, up: "z" });
  assert.throws(() => world.assertMatches(other), { code: "wrong_hash" });
  assert.throws(() => world.assertMatches({ hash: world.hash, movement_version: 0 }), {
    code: "wrong_movement_version",
  });
});

test("a bad level throws, and harms no other world", async () => {
  const world = await LocalWorld.fromMesh(FLOOR);
  const before = world.move(DROP);
  const baked = bake(LEVEL);
  for (const bytes of [
    baked.subarray(0, 99),
    baked.map((byte, i) => (i === 99 ? byte ^ 1 : byte)),
    new ArrayBuffer(0),
    "a",
  ]) {
    await assert.rejects(LocalWorld.fromBaked(bytes as never), { code: "bad_level" });
    await assert.rejects(readBakedMesh(bytes as never), { code: "bad_level" });
  }
  // prettier-ignore
  const faults = [
    { indices: [0, 1, 3] }, { indices: [0, 1, 1.5] }, { indices: [0, 1] }, { vertices: null },
    { vertices: FLOOR.vertices.map((x, i) => (i ? x : NaN)) }, { up: "w" }, { units_per_metre: 0 }, { surfaces: 1 },
    { surfaces: [{}] }, { surfaces: [{ first_triangle: 0, object: "\0" }] }, { layers: Array(33).fill("a") },
  ];
  for (const fault of faults) {
    await assert.rejects(LocalWorld.fromMesh({ ...FLOOR, ...fault } as Mesh), SlideboxError);
  }
  assert.deepEqual(world.move(DROP), before);
});

test("a batch that makes the memory grow is served, and so is the next", async () => {
  const world = await LocalWorld.fromMesh(FLOOR);
  const before = world.move(DROP);
  const position = new Float64Array(3 * 200_000).fill(1);
  const { columns } = world.raycast({ delta: [0, -2, 0], columns: { position } });
  assert.deepEqual([columns.fraction.length, new Set(columns.flags)], [200_000, new Set([1])]);
  assert.deepEqual(world.move(DROP), before);
});

test("the module is under 320 KB, and under 140 KB compressed", () => {
  const bytes = readFileSync(join(PACKAGE, "..", "..", "build-wasm", "slidebox.wasm"));
  assert(bytes.length < 320_000, `it has ${bytes.length} bytes`);
  assert(gzipSync(bytes).length < 140_000, `it has ${gzipSync(bytes).length} bytes compressed`);
});
