# Generated from tools/generate/schema.py by `./dev generate`. Do not edit.
"""The fields and results of each method. `slidebox.types` has them all."""
from collections.abc import Mapping, Sequence, Set
from enum import IntEnum, IntFlag
from typing import Any, Literal, TypedDict

import numpy as np
from numpy.typing import ArrayLike, NDArray

Vector = Sequence[float] | NDArray[Any]
Arrays = Mapping[str, ArrayLike | None]
Floats = NDArray[np.float64]
Bytes = NDArray[np.uint8]
Facts = NDArray[np.bool_]
#: Bytes if it is not valid UTF-8.
Name = str | bytes
#: Places in the result's `names`.
Names = NDArray[np.uint32]


class CallArguments(TypedDict, total=False):
    world: str | bytes
    hash: str
    deadline_ms: float


class _Envelope(CallArguments, total=False):
    outputs: Sequence[str]


class _Row(TypedDict, total=False):
    id: int | float | str


class Fault(TypedDict):
    code: str
    message: str


class _Result(_Row, total=False):
    #: A wrong row has this and its `id`, and nothing else.
    error: Fault


class MoveFlag(IntFlag):
    """The bits of a move's `flags`."""

    #: It stands on something.
    GROUNDED = 1
    #: It touched a wall.
    TOUCHED_WALL = 2
    #: It touched a ceiling.
    TOUCHED_CEILING = 4
    #: It stepped up.
    STEPPED_UP = 8
    #: It started inside, found no room within `max_push`, and did not move.
    STUCK = 16
    #: It used up its work budget, and stopped at its last clear position.
    CUT_SHORT = 32
    #: It started inside and was pushed out.
    PUSHED = 64
    #: The row was refused, and `position` is what it gave.
    INVALID = 128
    #: The new size was granted.
    RESIZED = 256
    #: It met more triggers than it can list.
    MORE_TRIGGERS = 512
    #: A posed object left it no room.
    CRUSHED = 1024


class HitFlag(IntFlag):
    """The bits of `flags` for the other methods."""

    #: Something was in the way.
    HIT = VISIBLE = FOUND = 1
    #: The body overlapped the world where it was.
    STARTED_INSIDE = PUSHED = 2
    #: The surface is within `max_slope`.
    WALKABLE = 4
    #: The row was refused, and `position` is what it gave.
    INVALID = 128


class ContactKind(IntEnum):
    """The values of the column `contact_kind`."""

    FLOOR = 0
    WALL = 1
    CEILING = 2


class Body(TypedDict, total=False):
    #: Where the body is.
    position: Vector
    #: Half the size of the body's bounding box.
    half_extents: Vector
    #: What fills the bounding box. A round shape's horizontal half extents are equal, and a
    #: capsule's vertical one is no less.
    shape: Literal["box", "cylinder", "capsule", "ellipsoid"]
    #: What its `position` means.
    origin: Literal["centre", "feet", "center"]
    #: The layers that it is in. 0 is the first.
    layers: int | Sequence[Name] | Set[str]


class Pose(TypedDict, total=False):
    #: The object that is placed.
    object: Name | int
    #: Added after the rotation.
    translation: Vector
    #: A quaternion of any length but zero.
    rotation: Vector
    #: The point of the object about which it turns.
    pivot: Vector
    #: The translation a tick ago.
    from_translation: Vector
    #: The rotation a tick ago.
    from_rotation: Vector


class Input(TypedDict, total=False):
    #: The velocity to steer towards. Its vertical part is not used.
    wish: Vector
    #: Unless 0, the upward speed that a standing body takes.
    jump: float


class MultiArguments(CallArguments, total=False):
    #: The layers that count. Bit i is `layers[i]` in `info`, and `~2` is all but bit 1.
    mask: int | Sequence[Name] | Set[str]
    #: The objects that are switched off.
    off: Sequence[Name | int] | Set[str]
    #: The one of `bodies` to pass through, usually the row's own.
    ignore_body: int
    #: Solid things that are no part of the level.
    bodies: Sequence[Body] | Arrays
    #: Where objects of the level are, and were a tick ago.
    poses: Sequence[Pose] | Arrays


# No row field is required, because each may be given once for the whole call.


class _Move(TypedDict, total=False):
    #: Where the body or ray starts.
    position: Vector
    #: The displacement asked for, gravity included.
    delta: Vector
    #: With `dt`, in place of `delta`.
    velocity: Vector
    #: The tick, in seconds.
    dt: float
    #: Half the size of the body's bounding box.
    half_extents: Vector
    #: What fills the bounding box. A round shape's horizontal half extents are equal, and a
    #: capsule's vertical one is no less.
    shape: Literal["box", "cylinder", "capsule", "ellipsoid"]
    #: Displacements that are moved in turn, in place of `delta`.
    legs: Sequence[Vector] | NDArray[Any]
    #: Unless zero, new half extents, granted before the move if the body fits, or can widen by
    #: giving way to the ground and walls.
    resize: Vector
    #: The end of the body that stays put in a `resize`.
    anchor: Literal["feet", "head"]
    #: The highest step that a walk climbs.
    step_height: float
    #: The steepest floor, in degrees.
    max_slope: float
    #: How far a walk follows the ground down.
    snap: float
    #: How far a start inside may be pushed.
    max_push: float
    #: `walk` steps, snaps and keeps to the slope limit, `fly` only slides, and `bounce` rebounds,
    #: which needs `velocity` and `dt`.
    mode: Literal["walk", "fly", "bounce"]
    #: Whether `position` is the body's centre or that of its bottom face, in results too.
    origin: Literal["centre", "feet", "center"]
    #: With `collide`, the layers that it is in. 0 is the first.
    layers: int | Sequence[Name] | Set[str]
    #: A player's inputs, which are replayed in turn, each for `dt`.
    inputs: Sequence[Input]
    #: With `inputs`, the downward acceleration.
    gravity: float
    #: With `inputs`, how fast a standing body steers.
    ground_acceleration: float
    #: With `inputs`, how fast any other does.
    air_acceleration: float
    #: The share of its speed into a surface that a `bounce` keeps.
    restitution: float
    #: Below this speed into a surface, a `bounce` keeps none of it.
    min_bounce: float
    #: Coulomb's coefficient, for a `bounce`.
    friction: float
    #: The layers that count. Bit i is `layers[i]` in `info`, and `~2` is all but bit 1.
    mask: int | Sequence[Name] | Set[str]
    #: The objects that are switched off.
    off: Sequence[Name | int] | Set[str]
    #: The one of `bodies` to pass through, usually the row's own.
    ignore_body: int


class MoveRow(_Move, _Row):
    pass


class MoveArguments(_Move, _Envelope, total=False):
    #: Solid things that are no part of the level.
    bodies: Sequence[Body] | Arrays
    #: Where objects of the level are, and were a tick ago.
    poses: Sequence[Pose] | Arrays
    #: The rows block one another.
    collide: bool


class _Sweep(TypedDict, total=False):
    #: Where the body or ray starts.
    position: Vector
    #: The displacement asked for, gravity included.
    delta: Vector
    #: Half the size of the body's bounding box.
    half_extents: Vector
    #: What fills the bounding box. A round shape's horizontal half extents are equal, and a
    #: capsule's vertical one is no less.
    shape: Literal["box", "cylinder", "capsule", "ellipsoid"]
    #: Whether `position` is the body's centre or that of its bottom face, in results too.
    origin: Literal["centre", "feet", "center"]
    #: The layers that count. Bit i is `layers[i]` in `info`, and `~2` is all but bit 1.
    mask: int | Sequence[Name] | Set[str]
    #: The objects that are switched off.
    off: Sequence[Name | int] | Set[str]
    #: The one of `bodies` to pass through, usually the row's own.
    ignore_body: int


class SweepRow(_Sweep, _Row):
    pass


class SweepArguments(_Sweep, _Envelope, total=False):
    #: Solid things that are no part of the level.
    bodies: Sequence[Body] | Arrays
    #: Where objects of the level are, and were a tick ago.
    poses: Sequence[Pose] | Arrays


class _Raycast(TypedDict, total=False):
    #: Where the body or ray starts.
    position: Vector
    #: From the ray's start to its end.
    delta: Vector
    #: The layers that count. Bit i is `layers[i]` in `info`, and `~2` is all but bit 1.
    mask: int | Sequence[Name] | Set[str]
    #: The objects that are switched off.
    off: Sequence[Name | int] | Set[str]
    #: The one of `bodies` to pass through, usually the row's own.
    ignore_body: int


class RaycastRow(_Raycast, _Row):
    pass


class RaycastArguments(_Raycast, _Envelope, total=False):
    #: Solid things that are no part of the level.
    bodies: Sequence[Body] | Arrays
    #: Where objects of the level are, and were a tick ago.
    poses: Sequence[Pose] | Arrays


class _Overlap(TypedDict, total=False):
    #: Where the body or ray starts.
    position: Vector
    #: Half the size of the body's bounding box.
    half_extents: Vector
    #: What fills the bounding box. A round shape's horizontal half extents are equal, and a
    #: capsule's vertical one is no less.
    shape: Literal["box", "cylinder", "capsule", "ellipsoid"]
    #: Whether `position` is the body's centre or that of its bottom face, in results too.
    origin: Literal["centre", "feet", "center"]
    #: The layers that count. Bit i is `layers[i]` in `info`, and `~2` is all but bit 1.
    mask: int | Sequence[Name] | Set[str]
    #: The objects that are switched off.
    off: Sequence[Name | int] | Set[str]
    #: The one of `bodies` to pass through, usually the row's own.
    ignore_body: int


class OverlapRow(_Overlap, _Row):
    pass


class OverlapArguments(_Overlap, _Envelope, total=False):
    #: Solid things that are no part of the level.
    bodies: Sequence[Body] | Arrays
    #: Where objects of the level are, and were a tick ago.
    poses: Sequence[Pose] | Arrays


class _Ground(TypedDict, total=False):
    #: Where the body or ray starts.
    position: Vector
    #: How far down to look.
    max_drop: float
    #: The steepest floor, in degrees.
    max_slope: float
    #: The layers that count. Bit i is `layers[i]` in `info`, and `~2` is all but bit 1.
    mask: int | Sequence[Name] | Set[str]
    #: The objects that are switched off.
    off: Sequence[Name | int] | Set[str]
    #: The one of `bodies` to pass through, usually the row's own.
    ignore_body: int


class GroundRow(_Ground, _Row):
    pass


class GroundArguments(_Ground, _Envelope, total=False):
    #: Solid things that are no part of the level.
    bodies: Sequence[Body] | Arrays
    #: Where objects of the level are, and were a tick ago.
    poses: Sequence[Pose] | Arrays


class _Place(TypedDict, total=False):
    #: Where the body or ray starts.
    position: Vector
    #: Half the size of the body's bounding box.
    half_extents: Vector
    #: What fills the bounding box. A round shape's horizontal half extents are equal, and a
    #: capsule's vertical one is no less.
    shape: Literal["box", "cylinder", "capsule", "ellipsoid"]
    #: How far a start inside may be pushed.
    max_push: float
    #: Whether `position` is the body's centre or that of its bottom face, in results too.
    origin: Literal["centre", "feet", "center"]
    #: The layers that count. Bit i is `layers[i]` in `info`, and `~2` is all but bit 1.
    mask: int | Sequence[Name] | Set[str]
    #: The objects that are switched off.
    off: Sequence[Name | int] | Set[str]
    #: The one of `bodies` to pass through, usually the row's own.
    ignore_body: int


class PlaceRow(_Place, _Row):
    pass


class PlaceArguments(_Place, _Envelope, total=False):
    #: Solid things that are no part of the level.
    bodies: Sequence[Body] | Arrays
    #: Where objects of the level are, and were a tick ago.
    poses: Sequence[Pose] | Arrays


class _Spawn(TypedDict, total=False):
    #: The same seed gives the same place.
    seed: int
    #: Half the size of the body's bounding box.
    half_extents: Vector
    #: What fills the bounding box. A round shape's horizontal half extents are equal, and a
    #: capsule's vertical one is no less.
    shape: Literal["box", "cylinder", "capsule", "ellipsoid"]
    #: A corner of the region for the feet, which may reach far beyond the world.
    low: Vector
    #: The corner opposite `low`.
    high: Vector
    #: The steepest floor, in degrees.
    max_slope: float
    #: Whether `position` is the body's centre or that of its bottom face, in results too.
    origin: Literal["centre", "feet", "center"]
    #: The layers that count. Bit i is `layers[i]` in `info`, and `~2` is all but bit 1.
    mask: int | Sequence[Name] | Set[str]
    #: The objects that are switched off.
    off: Sequence[Name | int] | Set[str]
    #: The one of `bodies` to pass through, usually the row's own.
    ignore_body: int


class SpawnRow(_Spawn, _Row):
    pass


class SpawnArguments(_Spawn, _Envelope, total=False):
    #: Solid things that are no part of the level.
    bodies: Sequence[Body] | Arrays
    #: Where objects of the level are, and were a tick ago.
    poses: Sequence[Pose] | Arrays


class Contact(TypedDict):
    #: A floor can be stood on, and a ceiling's opposite could be.
    kind: Literal["floor", "wall", "ceiling"]
    #: The unit normal points towards the body, and `dot(normal, x) = distance` on the plane.
    normal: list[float]
    distance: float
    #: Where they touched.
    point: list[float]
    #: The unit normal of the surface itself, which differs from the plane's on an edge.
    surface_normal: list[float]
    #: The triangle's index in the level. A body has none.
    triangle: int
    #: The triangle's object.
    object: Name
    #: The triangle's material.
    material: Name
    #: How far into the move it was first touched, from 0 to 1. Legs have equal shares.
    fraction: float
    #: Of the motion into it: a second with `dt`, or else a move or a leg.
    speed: float
    #: The index of the body met.
    body: int
    #: The index of the row met.
    row: int
    #: The index of the pose met.
    pose: int


class Trigger(TypedDict):
    #: Its object's name.
    name: Name
    #: The move ended in it. If not, it crossed or left it.
    inside: bool
    #: Its object's number.
    number: int


class LegEnd(TypedDict):
    #: Where the leg ended.
    position: list[float]
    #: Those of the leg as a move of its own.
    flags: int
    #: It stood on something there.
    grounded: bool


class MoveResult(_Result):
    #: Where the body ended.
    position: list[float]
    #: For the next tick, if the move gave `dt`.
    velocity: list[float]
    #: The bits of the result's flags.
    flags: int
    #: It stands on something.
    grounded: bool
    #: It started inside, found no room within `max_push`, and did not move.
    stuck: bool
    #: It started inside and was pushed out.
    pushed: bool
    #: It used up its work budget, and stopped at its last clear position.
    cut_short: bool
    #: The signed height gained by steps and snaps.
    stepped: float
    #: The new size was granted.
    resized: bool
    #: The size that it ended with.
    half_extents: list[float]
    #: The contact that it stands on. A column or a struct holds its index in the contacts.
    ground: Contact
    #: A posed object left it no room.
    crushed: bool
    #: The pose that crushed it.
    crusher: int
    #: How far poses carried and pushed it.
    carried: list[float]
    #: The pose that it rode.
    carrier: int
    #: The number of contacts, at most 16.
    contact_count: int
    #: The number of triggers, at most 32.
    trigger_count: int
    #: The number of legs, at most 64.
    leg_count: int
    #: The last planes that the move touched, each once.
    contacts: list[Contact]
    #: The trigger volumes that the body was in at any time, in order of name.
    triggers: list[Trigger]
    #: Where each leg ended.
    legs: list[LegEnd]


class MoveColumns(TypedDict):
    #: Where the body ended.
    position: Floats
    #: For the next tick, if the move gave `dt`.
    velocity: Floats
    #: The bits of the result's flags.
    flags: NDArray[np.uint16]
    #: It stands on something.
    grounded: Facts
    #: It started inside, found no room within `max_push`, and did not move.
    stuck: Facts
    #: It started inside and was pushed out.
    pushed: Facts
    #: It used up its work budget, and stopped at its last clear position.
    cut_short: Facts
    #: The signed height gained by steps and snaps.
    stepped: Floats
    #: The new size was granted.
    resized: Facts
    #: The size that it ended with.
    half_extents: Floats
    #: The contact that it stands on. A column or a struct holds its index in the contacts.
    ground: Bytes
    #: A posed object left it no room.
    crushed: Facts
    #: The pose that crushed it.
    crusher: NDArray[np.uint32]
    #: How far poses carried and pushed it.
    carried: Floats
    #: The pose that it rode.
    carrier: NDArray[np.uint32]
    #: The number of contacts, at most 16.
    contact_count: Bytes
    #: A floor can be stood on, and a ceiling's opposite could be.
    contact_kind: Bytes
    #: The unit normal points towards the body, and `dot(normal, x) = distance` on the plane.
    contact_plane: Floats
    #: Where they touched.
    contact_point: Floats
    #: The unit normal of the surface itself, which differs from the plane's on an edge.
    contact_surface_normal: Floats
    #: The triangle's index in the level. A body has none.
    contact_triangle: NDArray[np.uint32]
    #: The triangle's object.
    contact_object: Names
    #: The triangle's material.
    contact_material: Names
    #: How far into the move it was first touched, from 0 to 1. Legs have equal shares.
    contact_fraction: Floats
    #: Of the motion into it: a second with `dt`, or else a move or a leg.
    contact_speed: Floats
    #: The index of the body met.
    contact_body: NDArray[np.uint32]
    #: The index of the row met.
    contact_row: NDArray[np.uint32]
    #: The index of the pose met.
    contact_pose: NDArray[np.uint32]
    #: The number of triggers, at most 32.
    trigger_count: Bytes
    #: Its object's name.
    trigger_name: Names
    #: The move ended in it. If not, it crossed or left it.
    trigger_inside: Facts
    #: Its object's number.
    trigger_number: NDArray[np.uint32]
    #: The number of legs, at most 64.
    leg_count: Bytes
    #: Where the leg ended.
    leg_position: Floats
    #: Those of the leg as a move of its own.
    leg_flags: NDArray[np.uint16]
    #: It stood on something there.
    leg_grounded: Facts


class SweepResult(_Result):
    #: The bits of the result's flags.
    flags: int
    #: Something was in the way.
    hit: bool
    #: Of `delta` or `max_drop`; 1 on a miss.
    fraction: float
    #: Where it stopped, a skin clear of the surface.
    position: list[float]
    #: The unit normal, towards the body or the ray.
    normal: list[float]
    #: The point on the surface.
    point: list[float]
    #: The triangle's index in the level. A body has none.
    triangle: int
    #: The triangle's object.
    object: Name
    #: The triangle's material.
    material: Name
    #: The index of the body met.
    body: int
    #: The index of the pose met.
    pose: int
    #: The body overlapped the world where it was.
    started_inside: bool


class SweepColumns(TypedDict):
    #: The bits of the result's flags.
    flags: NDArray[np.uint16]
    #: Something was in the way.
    hit: Facts
    #: Of `delta` or `max_drop`; 1 on a miss.
    fraction: Floats
    #: Where it stopped, a skin clear of the surface.
    position: Floats
    #: The unit normal, towards the body or the ray.
    normal: Floats
    #: The point on the surface.
    point: Floats
    #: The triangle's index in the level. A body has none.
    triangle: NDArray[np.uint32]
    #: The triangle's object.
    object: Names
    #: The triangle's material.
    material: Names
    #: The index of the body met.
    body: NDArray[np.uint32]
    #: The index of the pose met.
    pose: NDArray[np.uint32]
    #: The body overlapped the world where it was.
    started_inside: Facts


class RaycastResult(_Result):
    #: The bits of the result's flags.
    flags: int
    #: Something was in the way.
    hit: bool
    #: Of `delta` or `max_drop`; 1 on a miss.
    fraction: float
    #: Where it stopped, a skin clear of the surface.
    position: list[float]
    #: The unit normal, towards the body or the ray.
    normal: list[float]
    #: The point on the surface.
    point: list[float]
    #: The triangle's index in the level. A body has none.
    triangle: int
    #: The triangle's object.
    object: Name
    #: The triangle's material.
    material: Name
    #: The index of the body met.
    body: int
    #: The index of the pose met.
    pose: int
    #: The number of triggers, at most 32.
    trigger_count: int
    #: The trigger volumes that the body was in at any time, in order of name.
    triggers: list[Trigger]


class RaycastColumns(TypedDict):
    #: The bits of the result's flags.
    flags: NDArray[np.uint16]
    #: Something was in the way.
    hit: Facts
    #: Of `delta` or `max_drop`; 1 on a miss.
    fraction: Floats
    #: Where it stopped, a skin clear of the surface.
    position: Floats
    #: The unit normal, towards the body or the ray.
    normal: Floats
    #: The point on the surface.
    point: Floats
    #: The triangle's index in the level. A body has none.
    triangle: NDArray[np.uint32]
    #: The triangle's object.
    object: Names
    #: The triangle's material.
    material: Names
    #: The index of the body met.
    body: NDArray[np.uint32]
    #: The index of the pose met.
    pose: NDArray[np.uint32]
    #: The number of triggers, at most 32.
    trigger_count: Bytes
    #: Its object's name.
    trigger_name: Names
    #: The move ended in it. If not, it crossed or left it.
    trigger_inside: Facts
    #: Its object's number.
    trigger_number: NDArray[np.uint32]


class OverlapResult(_Result):
    #: The bits of the result's flags.
    flags: int
    #: The body overlaps something. Touching does not count.
    hit: bool
    #: The one that the body is deepest in.
    triangle: int
    #: The triangle's object.
    object: Name
    #: The triangle's material.
    material: Name
    #: The index of the body met.
    body: int
    #: The index of the pose met.
    pose: int
    #: The number of triggers, at most 32.
    trigger_count: int
    #: The trigger volumes that the body was in at any time, in order of name.
    triggers: list[Trigger]


class OverlapColumns(TypedDict):
    #: The bits of the result's flags.
    flags: NDArray[np.uint16]
    #: The body overlaps something. Touching does not count.
    hit: Facts
    #: The one that the body is deepest in.
    triangle: NDArray[np.uint32]
    #: The triangle's object.
    object: Names
    #: The triangle's material.
    material: Names
    #: The index of the body met.
    body: NDArray[np.uint32]
    #: The index of the pose met.
    pose: NDArray[np.uint32]
    #: The number of triggers, at most 32.
    trigger_count: Bytes
    #: Its object's name.
    trigger_name: Names
    #: The move ended in it. If not, it crossed or left it.
    trigger_inside: Facts
    #: Its object's number.
    trigger_number: NDArray[np.uint32]


class SightResult(_Result):
    #: The bits of the result's flags.
    flags: int
    #: Nothing is in the way.
    visible: bool


class SightColumns(TypedDict):
    #: The bits of the result's flags.
    flags: NDArray[np.uint16]
    #: Nothing is in the way.
    visible: Facts


class GroundResult(_Result):
    #: The bits of the result's flags.
    flags: int
    #: Something was in the way.
    hit: bool
    #: The surface is within `max_slope`.
    walkable: bool
    #: Of `delta` or `max_drop`; 1 on a miss.
    fraction: float
    #: Where it stopped, a skin clear of the surface.
    position: list[float]
    #: The unit normal, towards the body or the ray.
    normal: list[float]
    #: The point on the surface.
    point: list[float]
    #: The triangle's index in the level. A body has none.
    triangle: int
    #: The triangle's object.
    object: Name
    #: The triangle's material.
    material: Name
    #: The index of the body met.
    body: int
    #: The index of the pose met.
    pose: int


class GroundColumns(TypedDict):
    #: The bits of the result's flags.
    flags: NDArray[np.uint16]
    #: Something was in the way.
    hit: Facts
    #: The surface is within `max_slope`.
    walkable: Facts
    #: Of `delta` or `max_drop`; 1 on a miss.
    fraction: Floats
    #: Where it stopped, a skin clear of the surface.
    position: Floats
    #: The unit normal, towards the body or the ray.
    normal: Floats
    #: The point on the surface.
    point: Floats
    #: The triangle's index in the level. A body has none.
    triangle: NDArray[np.uint32]
    #: The triangle's object.
    object: Names
    #: The triangle's material.
    material: Names
    #: The index of the body met.
    body: NDArray[np.uint32]
    #: The index of the pose met.
    pose: NDArray[np.uint32]


class PlaceResult(_Result):
    #: The bits of the result's flags.
    flags: int
    #: There is a place.
    found: bool
    #: The body overlapped the world where it was.
    pushed: bool
    #: The place, or with none, the row's own position.
    position: list[float]


class PlaceColumns(TypedDict):
    #: The bits of the result's flags.
    flags: NDArray[np.uint16]
    #: There is a place.
    found: Facts
    #: The body overlapped the world where it was.
    pushed: Facts
    #: The place, or with none, the row's own position.
    position: Floats


class SpawnResult(_Result):
    #: The bits of the result's flags.
    flags: int
    #: There is a place.
    found: bool
    #: The place.
    position: list[float]
    #: The unit normal, towards the body or the ray.
    normal: list[float]
    #: The point on the surface.
    point: list[float]
    #: The triangle's index in the level. A body has none.
    triangle: int
    #: The triangle's object.
    object: Name
    #: The triangle's material.
    material: Name
    #: The index of the pose met.
    pose: int


class SpawnColumns(TypedDict):
    #: The bits of the result's flags.
    flags: NDArray[np.uint16]
    #: There is a place.
    found: Facts
    #: The place.
    position: Floats
    #: The unit normal, towards the body or the ray.
    normal: Floats
    #: The point on the surface.
    point: Floats
    #: The triangle's index in the level. A body has none.
    triangle: NDArray[np.uint32]
    #: The triangle's object.
    object: Names
    #: The triangle's material.
    material: Names
    #: The index of the pose met.
    pose: NDArray[np.uint32]


#: The type and the shape of one entry of each column.
_COLUMNS = {
    "position": ("float64", (3,)),
    "half_extents": ("float64", (3,)),
    "shape": ("uint8", ()),
    "origin": ("uint8", ()),
    "layers": ("uint32", ()),
    "object": ("uint32", ()),
    "translation": ("float64", (3,)),
    "rotation": ("float64", (4,)),
    "pivot": ("float64", (3,)),
    "from_translation": ("float64", (3,)),
    "from_rotation": ("float64", (4,)),
    "wish": ("float64", (3,)),
    "jump": ("float64", ()),
    "mask": ("uint32", ()),
    "off": ("uint32", ()),
    "off_count": ("uint16", ()),
    "ignore_body": ("uint32", ()),
    "delta": ("float64", (3,)),
    "velocity": ("float64", (3,)),
    "dt": ("float64", ()),
    "legs": ("float64", (3,)),
    "leg_count": ("uint8", ()),
    "resize": ("float64", (3,)),
    "anchor": ("uint8", ()),
    "step_height": ("float64", ()),
    "max_slope": ("float64", ()),
    "snap": ("float64", ()),
    "max_push": ("float64", ()),
    "mode": ("uint8", ()),
    "input_wish": ("float64", (3,)),
    "input_jump": ("float64", ()),
    "input_count": ("uint8", ()),
    "gravity": ("float64", ()),
    "ground_acceleration": ("float64", ()),
    "air_acceleration": ("float64", ()),
    "restitution": ("float64", ()),
    "min_bounce": ("float64", ()),
    "friction": ("float64", ()),
    "max_drop": ("float64", ()),
    "seed": ("uint64", ()),
    "low": ("float64", (3,)),
    "high": ("float64", (3,)),
    "flags": ("uint16", ()),
    "grounded": ("bool", ()),
    "stuck": ("bool", ()),
    "pushed": ("bool", ()),
    "cut_short": ("bool", ()),
    "stepped": ("float64", ()),
    "resized": ("bool", ()),
    "ground": ("uint8", ()),
    "crushed": ("bool", ()),
    "crusher": ("uint32", ()),
    "carried": ("float64", (3,)),
    "carrier": ("uint32", ()),
    "contact_count": ("uint8", ()),
    "contact_kind": ("uint8", ()),
    "contact_plane": ("float64", (4,)),
    "contact_point": ("float64", (3,)),
    "contact_surface_normal": ("float64", (3,)),
    "contact_triangle": ("uint32", ()),
    "contact_object": ("uint32", ()),
    "contact_material": ("uint32", ()),
    "contact_fraction": ("float64", ()),
    "contact_speed": ("float64", ()),
    "contact_body": ("uint32", ()),
    "contact_row": ("uint32", ()),
    "contact_pose": ("uint32", ()),
    "trigger_count": ("uint8", ()),
    "trigger_name": ("uint32", ()),
    "trigger_inside": ("bool", ()),
    "trigger_number": ("uint32", ()),
    "leg_position": ("float64", (3,)),
    "leg_flags": ("uint16", ()),
    "leg_grounded": ("bool", ()),
    "hit": ("bool", ()),
    "fraction": ("float64", ()),
    "normal": ("float64", (3,)),
    "point": ("float64", (3,)),
    "triangle": ("uint32", ()),
    "material": ("uint32", ()),
    "body": ("uint32", ()),
    "pose": ("uint32", ()),
    "started_inside": ("bool", ()),
    "visible": ("bool", ()),
    "walkable": ("bool", ()),
    "found": ("bool", ()),
}

#: The arguments that may be columns.
_CALL_LISTS: list[str] = ["bodies", "poses"]

#: The column that counts each row's items in a list.
_LIST_COUNTERS = {
    "legs": "leg_count",
    "input_wish": "input_count",
    "input_jump": "input_count",
    "off": "off_count",
}

#: The results that hold places in `names`.
_NAME_COLUMNS = ["contact_material", "contact_object", "material", "object", "trigger_name"]

_BATCH_METHODS = ["move", "sweep", "raycast", "overlap", "sight", "ground", "place", "spawn"]
