"""Every method of a batch, with its fields, defaults, ranges, outputs and flags.

`./dev generate` makes the core's tables, the public structs, the clients' types and the tables of
docs/protocol.md from this file. model.py says what each argument means.
"""
from dataclasses import replace

from . import model as m
from .model import ASKED, AUTO, BOTH, COLUMNS, ROWS
from .model import Enum, Field, Flag, Items, Limit, Member, Method, Output, Record, Result

# Limits

MAX_CONTACTS = Limit("contacts", 16, "A move lists its last contacts, up to this many.", True)
MAX_LEGS = Limit("legs", 64, "The most legs in one move.", True)
MAX_TRIGGERS = Limit("triggers", 32, "The most triggers that one move lists.", True)
MAX_OFF = Limit("off", 4000, "The most objects in `off`: about what fits in a row on the wire.")
MAX_POSITION = Limit("position_metres", 1e7, "A position's range: room for the Earth's radius.")
MAX_MOVE = Limit("move_metres", 1024.0, "The longest move: a kilometre, with room for rounding.")
MAX_RAY = Limit("ray_metres", 32768.0, "The longest ray: twice the widest level's width.")
MAX_INPUTS = Limit("inputs", MAX_LEGS.value, "The most inputs in one move. Each is a leg.", True)
MAX_BODIES = Limit("bodies", 250000, "The most bodies, and the most rows that collide.", True)
MAX_POSES = Limit("poses", 16384, "The most poses.", True)
LIMITS = [MAX_CONTACTS, MAX_TRIGGERS, MAX_LEGS, MAX_INPUTS, MAX_BODIES, MAX_POSES]
LIMITS += [MAX_OFF, MAX_POSITION, MAX_MOVE, MAX_RAY]

# A body much thinner than the skin could not be told from its skin. The largest is larger than any
# vehicle, and small beside the longest move. It bounds steps and snaps too.
MAX_HALF_EXTENT = 100
SIZES = (0.001, MAX_HALF_EXTENT)
PLACES = (-MAX_POSITION.value, MAX_POSITION.value)
MOVES = (-MAX_MOVE.value, MAX_MOVE.value)
MAX_SPEED = 1e6  # The longest move in a millisecond, and the largest acceleration.

# Choices and flags

ORIGINS = Enum(
    "origin", "origin", "What a body's `position` means.", ["centre", "feet"], {"centre": "center"}
)
MODES = Enum("mode", "mode", "How a body moves.", ["walk", "fly", "bounce"])
ANCHORS = Enum("anchor", "anchor", "An end of a body.", ["feet", "head"])
CONTACT_KINDS = Enum("contact_kind", "contact", "A contact's slope.", ["floor", "wall", "ceiling"])
SHAPES = Enum("shape", "shape", "An upright body's.", ["box", "cylinder", "capsule", "ellipsoid"])
ENUMS = [SHAPES, ORIGINS, MODES, ANCHORS, CONTACT_KINDS]

INVALID = Flag("invalid", 128, "The row was refused, and `position` is what it gave.")
MOVE_FLAGS = [
    Flag("grounded", 1, "It stands on something."),
    Flag("touched_wall", 2, "It touched a wall."),
    Flag("touched_ceiling", 4, "It touched a ceiling."),
    Flag("stepped_up", 8, "It stepped up."),
    Flag("stuck", 16, "It started inside, found no room within `max_push`, and did not move."),
    Flag("cut_short", 32, "It used up its work budget, and stopped at its last clear position."),
    Flag("pushed", 64, "It started inside and was pushed out."),
    INVALID,
    Flag("resized", 256, "The new size was granted."),
    Flag("more_triggers", 512, "It met more triggers than it can list."),
    Flag("crushed", 1024, "A posed object left it no room."),
]
HIT_FLAGS = [
    Flag("hit", 1, "Something was in the way.", ["visible", "found"]),
    Flag("started_inside", 2, "The body overlapped the world where it was.", ["pushed"]),
    Flag("walkable", 4, "The surface is within `max_slope`."),
]
# These lie above the 16 bits of `flags`, and only decide whether an output is present.
HIDDEN_FLAGS = [Flag("has_velocity", 1 << 16, "The move gave `dt`.")]

# Rows

POSITION = Field("position", m.VECTOR, "Where the body or ray starts.", PLACES, default=None)
HALF_EXTENTS = Field(
    "half_extents", m.VECTOR, "Half the size of the body's bounding box.", SIZES, default=None
)
SHAPE = Field(
    "shape",
    m.CHOICE,
    "What fills the bounding box. A round shape's horizontal half extents are equal, and a "
    "capsule's vertical one is no less.",
    enum=SHAPES,
)
DELTA = Field(
    "delta", m.VECTOR, "The displacement asked for, gravity included.", MOVES, default=None
)
ORIGIN = Field(
    "origin",
    m.CHOICE,
    "Whether `position` is the body's centre or that of its bottom face, in results too.",
    enum=ORIGINS,
)
# At 90 degrees a wall would be a floor.
MAX_SLOPE = Field("max_slope", m.NUMBER, "The steepest floor, in degrees.", (0, 89), default=50)
MAX_PUSH = Field(
    "max_push",
    m.NUMBER,
    "How far a start inside may be pushed.",
    (0, 2 * MAX_HALF_EXTENT),
    metres=True,
    default=AUTO,
    default_words="the body's longest side",
)

# Every row has these fields, and a `multi` may give them for all its batches.
FILTER = Record(
    "filter",
    "Filter",
    doc="What a row passes through. All zeros is nothing but triggers. `off` holds objects' "
    "numbers, in rising order.",
    fields=[
        Field(
            "mask",
            m.MASK,
            "The layers that count. Bit i is `layers[i]` in `info`, and `~2` is all but bit 1.",
            default_words="every layer",
        ),
        Field("off", m.OFF, "The objects that are switched off.", most=MAX_OFF, singular="off"),
        Field(
            "ignore_body",
            m.REF,
            "The one of `bodies` to pass through, usually the row's own.",
            default_words="none",
        ),
    ],
    extras=[Member("dynamics", "const sb_dynamics *", "The bodies and poses, or NULL for none.")],
)

LAYERS = Field(
    "layers", m.LAYERS, "The layers that it is in. 0 is the first.", default_words="`default`"
)
BODY = Record(
    "body",
    "Body",
    [
        replace(POSITION, doc="Where the body is."),
        HALF_EXTENTS,
        SHAPE,
        replace(ORIGIN, doc="What its `position` means."),
        LAYERS,
    ],
    doc="A solid thing that is no part of the level.",
    can_disagree=["shape"],
)
TRANSLATION = Field("translation", m.VECTOR, "Added after the rotation.", PLACES)
ROTATION = Field(
    "rotation",
    m.QUATERNION,
    "A quaternion of any length but zero.",
    default=1,
    default_words="0, 0, 0, 1",
)
POSE = Record(
    "pose",
    "Pose",
    [
        Field("object", m.OBJECT_ID, "The object that is placed.", default=None),
        TRANSLATION,
        ROTATION,
        Field("pivot", m.VECTOR, "The point of the object about which it turns.", PLACES),
        *(
            replace(
                now,
                name=f"from_{now.name}",
                doc=f"The {now.name} a tick ago.",
                copies=now.name,
                default_words=f"`{now.name}`",
            )
            for now in (TRANSLATION, ROTATION)
        ),
    ],
    order="object moving",
    doc="Puts each point p of an object at `rotate(p - pivot) + pivot + translation`.",
    extras=[
        Member("moving", "bool", "When false, the `from_` members are not read: it stood still.")
    ],
)
BODIES = Field(
    "bodies",
    m.MAPS,
    "Solid things that are no part of the level.",
    most=MAX_BODIES,
    singular="body",
    item=BODY,
    per_call=True,
)
POSES = Field(
    "poses",
    m.MAPS,
    "Where objects of the level are, and were a tick ago.",
    most=MAX_POSES,
    singular="pose",
    item=POSE,
    per_call=True,
)
COLLIDE = Field(
    "collide", m.BOOL, "The rows block one another.", default_words="false", per_call=True
)
# Only `move` takes `collide`. A `multi` may give the others for all its batches.
BESIDE = Record(
    "beside", "Beside", [BODIES, POSES, COLLIDE], doc="What a batch gives beside its rows."
)

INPUT = Record(
    "input",
    "Input",
    [
        Field(
            "wish",
            m.VECTOR,
            "The velocity to steer towards. Its vertical part is not used.",
            (-MAX_SPEED, MAX_SPEED),
        ),
        Field(
            "jump",
            m.NUMBER,
            "Unless 0, the upward speed that a standing body takes.",
            (0, MAX_SPEED),
            metres=True,
        ),
    ],
    doc="What a player asked for during one `dt`.",
)


def rate(name: str, default: float, doc: str) -> Field:
    return Field(name, m.NUMBER, doc, (0, MAX_SPEED), metres=True, default=default)


STEERING = [
    rate("gravity", 9.81, "With `inputs`, the downward acceleration."),
    rate("ground_acceleration", 50, "With `inputs`, how fast a standing body steers."),
    rate("air_acceleration", 10, "With `inputs`, how fast any other does."),
]
BOUNCING = [
    Field(
        "restitution",
        m.NUMBER,
        "The share of its speed into a surface that a `bounce` keeps.",
        (0, 1),
        default=0.5,
    ),
    rate("min_bounce", 1, "Below this speed into a surface, a `bounce` keeps none of it."),
    Field("friction", m.NUMBER, "Coulomb's coefficient, for a `bounce`.", (0, 100), default=0.3),
]

MOVE = Record(
    "move",
    "Move",
    doc="A move goes by its `legs` if it has any, by `velocity` if `dt` is above 0, or else by "
    "`delta`. Unless `inputs` is NULL or the mode is `bounce`, a move with `dt` replays its "
    "inputs instead, and with a count of 0 it only rides, and keeps its velocity.",
    fields=[
        POSITION,
        replace(
            DELTA,
            rivals=["velocity", "dt", "legs", "inputs"],
            sent_if="row->dt == 0 && row->leg_count == 0",
        ),
        Field(
            "velocity",
            m.VECTOR,
            "With `dt`, in place of `delta`.",
            (-MAX_SPEED, MAX_SPEED),
            needs=["dt"],
            rivals=["delta", "legs"],
            sent_if="row->dt != 0 && row->leg_count == 0",
        ),
        # A tick of zero means that `delta` is in use, and a longer one is a mistake of units.
        Field("dt", m.NUMBER, "The tick, in seconds.", (1e-6, 60), needs=["velocity"]),
        HALF_EXTENTS,
        SHAPE,
        Field(
            "legs",
            m.LEGS,
            "Displacements that are moved in turn, in place of `delta`.",
            (0, MAX_MOVE.value),
            rivals=["delta", "velocity", "dt", "inputs"],
            most=MAX_LEGS,
            singular="leg",
        ),
        Field(
            "resize",
            m.VECTOR,
            "Unless zero, new half extents, granted before the move if the body fits, or can widen "
            "by giving way to the ground and walls.",
            SIZES,
            may_be_zero=True,
        ),
        Field(
            "anchor", m.CHOICE, "The end of the body that stays put in a `resize`.", enum=ANCHORS
        ),
        Field(
            "step_height",
            m.NUMBER,
            "The highest step that a walk climbs.",
            (0, MAX_HALF_EXTENT),
            metres=True,
            default=0.45,
        ),
        MAX_SLOPE,
        Field(
            "snap",
            m.NUMBER,
            "How far a walk follows the ground down.",
            (0, MAX_HALF_EXTENT),
            metres=True,
            default=AUTO,
            default_words="`step_height`",
        ),
        MAX_PUSH,
        Field(
            "mode",
            m.CHOICE,
            "`walk` steps, snaps and keeps to the slope limit, `fly` only slides, and `bounce` "
            "rebounds, which needs `velocity` and `dt`.",
            enum=MODES,
        ),
        ORIGIN,
        replace(LAYERS, doc="With `collide`, the layers that it is in. 0 is the first."),
        Field(
            "inputs",
            m.MAPS,
            "A player's inputs, which are replayed in turn, each for `dt`.",
            needs=["velocity", "dt"],
            rivals=["delta", "legs"],
            sent_if="row->inputs != NULL",
            most=MAX_INPUTS,
            singular="input",
            item=INPUT,
        ),
        *(replace(field, used_if="row->inputs") for field in STEERING),
        *(replace(field, used_if="row->mode == SB_MODE_BOUNCE") for field in BOUNCING),
    ],
    filter=FILTER,
    extras=[
        Member("triggers", "bool", "When false, no triggers are looked for."),
        Member(
            "contact_points",
            "bool",
            "When false, each contact's `point` and `surface_normal` are left zero, which saves "
            "time.",
            default="true",
        ),
    ],
    can_disagree=["velocity", "dt", "shape", "mode"],
    order="position half_extents delta velocity dt step_height max_slope snap max_push mode origin "
    "filter resize anchor leg_count legs triggers contact_points shape",
)
SWEEP = Record(
    "sweep",
    "Sweep",
    [POSITION, DELTA, HALF_EXTENTS, SHAPE, ORIGIN],
    "position half_extents delta origin filter",
    filter=FILTER,
    can_disagree=["shape"],
)
RAY_DELTA = replace(
    DELTA, doc="From the ray's start to its end.", range=(-MAX_RAY.value, MAX_RAY.value)
)
RAY = Record("ray", "Raycast", [POSITION, RAY_DELTA], "position delta filter", filter=FILTER)
OVERLAP = Record(
    "overlap",
    "Overlap",
    [POSITION, HALF_EXTENTS, SHAPE, ORIGIN],
    "position half_extents origin filter",
    filter=FILTER,
    can_disagree=["shape"],
)
MAX_DROP = Field(
    "max_drop",
    m.NUMBER,
    "How far down to look.",
    (0.001, MAX_RAY.value),  # A shorter drop would lie within the skin.
    metres=True,
    default=MAX_RAY.value,
)
GROUND = Record(
    "ground",
    "Ground",
    [POSITION, MAX_DROP, MAX_SLOPE],
    "position max_drop max_slope filter",
    filter=FILTER,
)
PLACE = Record(
    "place",
    "Place",
    [POSITION, HALF_EXTENTS, SHAPE, MAX_PUSH, ORIGIN],
    "position half_extents max_push origin filter",
    filter=FILTER,
    can_disagree=["shape"],
)
SEED = Field("seed", m.SEED, "The same seed gives the same place.", default=None)
LOW = Field(
    "low",
    m.VECTOR,
    "A corner of the region for the feet, which may reach far beyond the world.",
    PLACES,
    default=PLACES[0],
    default_words="the whole world",
)
HIGH = replace(LOW, name="high", doc="The corner opposite `low`.", default=PLACES[1])
SPAWN = Record(
    "spawn",
    "Spawn",
    [SEED, HALF_EXTENTS, SHAPE, LOW, HIGH, MAX_SLOPE, ORIGIN],
    "low high half_extents max_slope seed origin filter",
    filter=FILTER,
    can_disagree=["low", "high", "shape"],
)

# Results


def fact(name: str, flags: list[Flag], follows: tuple[str, ...] = ()) -> Output:
    """The boolean that rows get for the flag of this name."""
    [flag] = [flag for flag in flags if flag.name == name]
    return Output(name, m.FACT, ROWS, flag.doc, flag=name, follows=follows)


def names(forms: int, flag: str = "") -> list[Output]:
    return [
        Output(kind.tag, kind, forms, f"The triangle's {kind.tag}.", "triangle", flag)
        for kind in (m.OBJECT, m.MATERIAL)
    ]


def others(*keys: str) -> list[Output]:
    """What was met, where that was not the level as it stands."""
    fields = {"body": "bodies", "row": "collide", "pose": "poses"}
    return [
        Output(key, m.REF, BOTH, f"The index of the {key} met.", "other", beside=fields[key])
        for key in keys
    ]


FLAGS = Output("flags", m.FLAGS, COLUMNS, "The bits of the result's flags.")
TRIANGLE = Output("triangle", m.INDEX, ROWS, "The triangle's index in the level. A body has none.")

CONTACTS = Items(
    "contact",
    "contact",
    "Contact",
    "The last planes that the move touched, each once.",
    MAX_CONTACTS,
    count_forms=COLUMNS,
    parts=[
        Output(
            "kind",
            m.CHOICE,
            ROWS,
            "A floor can be stood on, and a ceiling's opposite could be.",
            enum=CONTACT_KINDS,
        ),
        Output(
            "plane",
            m.PLANE,
            BOTH,
            "The unit normal points towards the body, and `dot(normal, x) = distance` on the "
            "plane.",
            source="normal",
        ),
        Output("point", m.VECTOR, ROWS, "Where they touched.", switch="contact_points"),
        Output(
            "surface_normal",
            m.VECTOR,
            ASKED,
            "The unit normal of the surface itself, which differs from the plane's on an edge.",
            switch="contact_points",
        ),
        TRIANGLE,
        *names(ASKED),
        Output(
            "fraction",
            m.NUMBER,
            ASKED,
            "How far into the move it was first touched, from 0 to 1. Legs have equal shares.",
        ),
        Output(
            "speed",
            m.NUMBER,
            ASKED,
            "Of the motion into it: a second with `dt`, or else a move or a leg.",
        ),
        *others("body", "row", "pose"),
    ],
    order="normal distance point fraction speed triangle kind",
)
TRIGGERS = Items(
    "trigger",
    "trigger",
    "Trigger",
    "The trigger volumes that the body was in at any time, in order of name.",
    MAX_TRIGGERS,
    switch="triggers",
    only="if the world has any",
    parts=[
        Output("name", m.NAME, ROWS, "Its object's name.", source="object"),
        Output("inside", m.BOOL, ROWS, "The move ended in it. If not, it crossed or left it."),
        Output("number", m.INDEX, ASKED, "Its object's number.", source="object"),
    ],
    order="object inside",
)
LEG_ENDS = Items(
    "leg",
    "leg_end",
    "LegEnd",
    "Where each leg ended.",
    MAX_LEGS,
    follows=["legs", "inputs"],
    parts=[
        Output("position", m.VECTOR, BOTH, "Where the leg ended."),
        Output("flags", m.BITS, COLUMNS, "Those of the leg as a move of its own."),
        Output("grounded", m.BIT, ROWS, "It stood on something there.", "flags", "grounded"),
    ],
)
MOVE_OUTPUTS: list[Output | Items] = [
    Output("position", m.VECTOR, BOTH, "Where the body ended.", echoes=True),
    Output(
        "velocity",
        m.VECTOR,
        BOTH,
        "For the next tick, if the move gave `dt`.",
        flag="has_velocity",
        follows=["velocity"],
    ),
    FLAGS,
    *(fact(name, MOVE_FLAGS) for name in ("grounded", "stuck", "pushed", "cut_short")),
    Output("stepped", m.NUMBER, ROWS, "The signed height gained by steps and snaps."),
    fact("resized", MOVE_FLAGS, follows=("resize",)),
    Output("half_extents", m.VECTOR, BOTH, "The size that it ended with.", follows=["resize"]),
    Output(
        "ground",
        m.GROUND,
        ROWS,
        "The contact that it stands on. A column or a struct holds its index in the contacts.",
        flag="grounded",
    ),
    replace(fact("crushed", MOVE_FLAGS), beside="poses"),
    Output("crusher", m.REF, BOTH, "The pose that crushed it.", beside="poses"),
    Output("carried", m.VECTOR, BOTH, "How far poses carried and pushed it.", beside="poses"),
    Output("carrier", m.REF, BOTH, "The pose that it rode.", beside="poses"),
    CONTACTS,
    TRIGGERS,
    LEG_ENDS,
]
MOVE_RESULT = Result(
    "sb_move_result",
    "move",
    extras=[Member("flags", "uint16_t")],
    order="position velocity stepped flags contact_count ground trigger_count leg_count "
    "half_extents carried carrier crusher contacts triggers legs",
)

HIT = fact("hit", HIT_FLAGS)
INSIDE = fact("started_inside", HIT_FLAGS)
FOUND = replace(HIT, key="found", doc="There is a place.")
STOP = Output(
    "position", m.VECTOR, BOTH, "Where it stopped, a skin clear of the surface.", echoes=True
)
SURFACE = [
    Output("normal", m.VECTOR, BOTH, "The unit normal, towards the body or the ray.", flag="hit"),
    Output("point", m.VECTOR, BOTH, "The point on the surface.", flag="hit"),
    replace(TRIANGLE, forms=BOTH, flag="hit"),
]
MET = others("body", "pose")
CAST = [
    Output("fraction", m.NUMBER, BOTH, "Of `delta` or `max_drop`; 1 on a miss."),
    STOP,
    *SURFACE,
]
HIT_RESULT = Result(
    "sb_hit",
    "hit",
    "The first thing in the way of a sweep or a ray, or the ground that a query found. On a miss, "
    "`triangle`, `normal` and `point` are zero.",
    extras=[Member(flag.name, "bool", flag.doc) for flag in HIT_FLAGS],
    order="hit started_inside walkable triangle fraction position normal point",
)
YES_OR_NO = Result("bool", "hit.hit")

METHODS = [
    Method(
        "move",
        "Walks, flies or bounces a body through the world.",
        MOVE,
        MOVE_RESULT,
        MOVE_OUTPUTS,
        by_hand=True,
    ),
    Method(
        "sweep",
        "Finds what a body hits first along a straight line.",
        SWEEP,
        HIT_RESULT,
        [FLAGS, HIT, *CAST, *names(ASKED, "hit"), *MET, INSIDE],
    ),
    Method(
        "raycast",
        "Finds what a ray hits first. It cannot slip between triangles that share an edge.",
        RAY,
        HIT_RESULT,
        [FLAGS, HIT, *CAST, *names(ASKED, "hit"), *MET, TRIGGERS],
        is_ray=True,
    ),
    Method(
        "overlap",
        "Tells whether a body overlaps the world.",
        OVERLAP,
        YES_OR_NO,
        [
            FLAGS,
            replace(HIT, doc="The body overlaps something. Touching does not count."),
            replace(TRIANGLE, forms=ASKED, flag="hit", doc="The one that the body is deepest in."),
            *names(ASKED, "hit"),
            *MET,
            TRIGGERS,
        ],
        c_doc="Touching does not count.",
    ),
    Method(
        "sight",
        "Tells whether a ray is clear, but for a skin at each end, so that a wall can be seen.",
        RAY,
        YES_OR_NO,
        [FLAGS, replace(HIT, key="visible", forms=BOTH, doc="Nothing is in the way.")],
        is_ray=True,
    ),
    Method(
        "ground",
        "Finds the first surface below a point, or within a skin above it.",
        GROUND,
        HIT_RESULT,
        [FLAGS, HIT, fact("walkable", HIT_FLAGS), *CAST, *names(ROWS, "hit"), *MET],
        is_ray=True,
    ),
    Method(
        "place",
        "Finds the nearest free place for a body, as a move from there would.",
        PLACE,
        HIT_RESULT,
        [
            FLAGS,
            FOUND,
            replace(INSIDE, key="pushed"),
            replace(STOP, doc="The place, or with none, the row's own position."),
        ],
        c_doc="`hit` tells whether there is one, and `started_inside` whether the body was pushed.",
    ),
    Method(
        "spawn",
        "Picks by seed a place where a body stands on walkable ground, outside every closed solid.",
        SPAWN,
        HIT_RESULT,
        [
            FLAGS,
            FOUND,
            Output("position", m.VECTOR, BOTH, "The place.", flag="hit"),
            *SURFACE,
            *names(ROWS, "hit"),
            *others("pose"),
        ],
        c_doc="`hit` tells whether one was found.",
    ),
]
