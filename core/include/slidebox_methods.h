// Generated from tools/generate/schema.py by `./dev generate`. Do not edit.
// The methods, their rows and their results. Include <slidebox.h>, which includes this.
#ifndef SLIDEBOX_METHODS_H
#define SLIDEBOX_METHODS_H

/// A move lists its last contacts, up to this many.
#define SB_MAX_CONTACTS 16

/// The most triggers that one move lists.
#define SB_MAX_TRIGGERS 32

/// The most legs in one move.
#define SB_MAX_LEGS 64

/// The most inputs in one move. Each is a leg.
#define SB_MAX_INPUTS 64

/// The most bodies, and the most rows that collide.
#define SB_MAX_BODIES 250000

/// The most poses.
#define SB_MAX_POSES 16384

/// An upright body's.
typedef enum sb_shape {
    SB_SHAPE_BOX,
    SB_SHAPE_CYLINDER,
    SB_SHAPE_CAPSULE,
    SB_SHAPE_ELLIPSOID
} sb_shape;

/// What a body's `position` means.
typedef enum sb_origin { SB_ORIGIN_CENTRE, SB_ORIGIN_FEET } sb_origin;

/// How a body moves.
typedef enum sb_mode { SB_MODE_WALK, SB_MODE_FLY, SB_MODE_BOUNCE } sb_mode;

/// An end of a body.
typedef enum sb_anchor { SB_ANCHOR_FEET, SB_ANCHOR_HEAD } sb_anchor;

/// A contact's slope.
typedef enum sb_contact_kind {
    SB_CONTACT_FLOOR,
    SB_CONTACT_WALL,
    SB_CONTACT_CEILING
} sb_contact_kind;

/// The bits of a move's `flags`.
enum {
    /// It stands on something.
    SB_GROUNDED = 1,
    /// It touched a wall.
    SB_TOUCHED_WALL = 2,
    /// It touched a ceiling.
    SB_TOUCHED_CEILING = 4,
    /// It stepped up.
    SB_STEPPED_UP = 8,
    /// It started inside, found no room within `max_push`, and did not move.
    SB_STUCK = 16,
    /// It used up its work budget, and stopped at its last clear position.
    SB_CUT_SHORT = 32,
    /// It started inside and was pushed out.
    SB_PUSHED = 64,
    /// The row was refused, and `position` is what it gave.
    SB_INVALID = 128,
    /// The new size was granted.
    SB_RESIZED = 256,
    /// It met more triggers than it can list.
    SB_MORE_TRIGGERS = 512,
    /// A posed object left it no room.
    SB_CRUSHED = 1024,
};

/// A solid thing that is no part of the level.
typedef struct sb_body {
    /// Where the body is.
    sb_vec3 position;
    /// Half the size of the body's bounding box.
    sb_vec3 half_extents;
    /// What fills the bounding box. A round shape's horizontal half extents are equal, and a
    /// capsule's vertical one is no less.
    sb_shape shape;
    /// What its `position` means.
    sb_origin origin;
    /// The layers that it is in. 0 is the first.
    uint32_t layers;
} sb_body;

/// Puts each point p of an object at `rotate(p - pivot) + pivot + translation`.
typedef struct sb_pose {
    /// The object that is placed.
    uint32_t object;
    /// When false, the `from_` members are not read: it stood still.
    bool moving;
    /// Added after the rotation.
    sb_vec3 translation;
    /// A quaternion of any length but zero.
    sb_quaternion rotation;
    /// The point of the object about which it turns.
    sb_vec3 pivot;
    /// The translation a tick ago.
    sb_vec3 from_translation;
    /// The rotation a tick ago.
    sb_quaternion from_rotation;
} sb_pose;

/// What a player asked for during one `dt`.
typedef struct sb_input {
    /// The velocity to steer towards. Its vertical part is not used.
    sb_vec3 wish;
    /// Unless 0, the upward speed that a standing body takes.
    double jump;
} sb_input;

/// What a row passes through. All zeros is nothing but triggers. `off` holds objects' numbers,
/// in rising order.
typedef struct sb_filter {
    /// A surface counts if it is in any other layer.
    uint32_t ignored_layers;
    uint32_t off_count;
    /// The objects that are switched off.
    const uint32_t *off;
    /// The one of `bodies` to pass through, usually the row's own.
    sb_ref ignore_body;
    /// The bodies and poses, or NULL for none.
    const sb_dynamics *dynamics;
} sb_filter;

/// A move goes by its `legs` if it has any, by `velocity` if `dt` is above 0, or else by
/// `delta`. Unless `inputs` is NULL or the mode is `bounce`, a move with `dt` replays its
/// inputs instead, and with a count of 0 it only rides, and keeps its velocity.
typedef struct sb_move {
    /// Where the body or ray starts.
    sb_vec3 position;
    /// Half the size of the body's bounding box.
    sb_vec3 half_extents;
    /// The displacement asked for, gravity included.
    sb_vec3 delta;
    /// With `dt`, in place of `delta`.
    sb_vec3 velocity;
    /// The tick, in seconds.
    double dt;
    /// The highest step that a walk climbs.
    double step_height;
    /// The steepest floor, in degrees.
    double max_slope;
    /// How far a walk follows the ground down. SB_AUTO is `step_height`.
    double snap;
    /// How far a start inside may be pushed. SB_AUTO is the body's longest side.
    double max_push;
    /// `walk` steps, snaps and keeps to the slope limit, `fly` only slides, and `bounce` rebounds,
    /// which needs `velocity` and `dt`.
    sb_mode mode;
    /// Whether `position` is the body's centre or that of its bottom face, in results too.
    sb_origin origin;
    sb_filter filter;
    /// Unless zero, new half extents, granted before the move if the body fits, or can widen by
    /// giving way to the ground and walls.
    sb_vec3 resize;
    /// The end of the body that stays put in a `resize`.
    sb_anchor anchor;
    uint32_t leg_count;
    /// Displacements that are moved in turn, in place of `delta`.
    const sb_vec3 *legs;
    /// When false, no triggers are looked for.
    bool triggers;
    /// When false, each contact's `point` and `surface_normal` are left zero, which saves time.
    bool contact_points;
    /// What fills the bounding box. A round shape's horizontal half extents are equal, and a
    /// capsule's vertical one is no less.
    sb_shape shape;
    /// With `collide`, the layers that it is in. 0 is the first.
    uint32_t layers;
    uint32_t input_count;
    /// A player's inputs, which are replayed in turn, each for `dt`.
    const sb_input *inputs;
    /// With `inputs`, the downward acceleration.
    double gravity;
    /// With `inputs`, how fast a standing body steers.
    double ground_acceleration;
    /// With `inputs`, how fast any other does.
    double air_acceleration;
    /// The share of its speed into a surface that a `bounce` keeps.
    double restitution;
    /// Below this speed into a surface, a `bounce` keeps none of it.
    double min_bounce;
    /// Coulomb's coefficient, for a `bounce`.
    double friction;
} sb_move;

typedef struct sb_sweep {
    /// Where the body or ray starts.
    sb_vec3 position;
    /// Half the size of the body's bounding box.
    sb_vec3 half_extents;
    /// The displacement asked for, gravity included.
    sb_vec3 delta;
    /// Whether `position` is the body's centre or that of its bottom face, in results too.
    sb_origin origin;
    sb_filter filter;
    /// What fills the bounding box. A round shape's horizontal half extents are equal, and a
    /// capsule's vertical one is no less.
    sb_shape shape;
} sb_sweep;

typedef struct sb_ray {
    /// Where the body or ray starts.
    sb_vec3 position;
    /// From the ray's start to its end.
    sb_vec3 delta;
    sb_filter filter;
} sb_ray;

typedef struct sb_overlap {
    /// Where the body or ray starts.
    sb_vec3 position;
    /// Half the size of the body's bounding box.
    sb_vec3 half_extents;
    /// Whether `position` is the body's centre or that of its bottom face, in results too.
    sb_origin origin;
    sb_filter filter;
    /// What fills the bounding box. A round shape's horizontal half extents are equal, and a
    /// capsule's vertical one is no less.
    sb_shape shape;
} sb_overlap;

typedef struct sb_ground {
    /// Where the body or ray starts.
    sb_vec3 position;
    /// How far down to look.
    double max_drop;
    /// The steepest floor, in degrees.
    double max_slope;
    sb_filter filter;
} sb_ground;

typedef struct sb_place {
    /// Where the body or ray starts.
    sb_vec3 position;
    /// Half the size of the body's bounding box.
    sb_vec3 half_extents;
    /// How far a start inside may be pushed. SB_AUTO is the body's longest side.
    double max_push;
    /// Whether `position` is the body's centre or that of its bottom face, in results too.
    sb_origin origin;
    sb_filter filter;
    /// What fills the bounding box. A round shape's horizontal half extents are equal, and a
    /// capsule's vertical one is no less.
    sb_shape shape;
} sb_place;

typedef struct sb_spawn {
    /// A corner of the region for the feet, which may reach far beyond the world.
    sb_vec3 low;
    /// The corner opposite `low`.
    sb_vec3 high;
    /// Half the size of the body's bounding box.
    sb_vec3 half_extents;
    /// The steepest floor, in degrees.
    double max_slope;
    /// The same seed gives the same place.
    uint64_t seed;
    /// Whether `position` is the body's centre or that of its bottom face, in results too.
    sb_origin origin;
    sb_filter filter;
    /// What fills the bounding box. A round shape's horizontal half extents are equal, and a
    /// capsule's vertical one is no less.
    sb_shape shape;
} sb_spawn;

/// One of a result's `contacts`.
typedef struct sb_contact {
    /// The unit normal points towards the body, and `dot(normal, x) = distance` on the plane.
    sb_vec3 normal;
    double distance;
    /// Where they touched.
    sb_vec3 point;
    /// How far into the move it was first touched, from 0 to 1. Legs have equal shares.
    double fraction;
    /// Of the motion into it: a second with `dt`, or else a move or a leg.
    double speed;
    /// The triangle's index in the level. A body has none.
    uint32_t triangle;
    /// A floor can be stood on, and a ceiling's opposite could be.
    sb_contact_kind kind;
    /// The unit normal of the surface itself, which differs from the plane's on an edge.
    sb_vec3 surface_normal;
    /// The body, the row or the pose that was met, if any.
    sb_ref other;
} sb_contact;

/// One of a result's `triggers`.
typedef struct sb_trigger {
    /// Its object's number.
    uint32_t object;
    /// The move ended in it. If not, it crossed or left it.
    bool inside;
} sb_trigger;

/// One of a result's `legs`.
typedef struct sb_leg_end {
    /// Where the leg ended.
    sb_vec3 position;
    /// Those of the leg as a move of its own.
    uint16_t flags;
} sb_leg_end;

typedef struct sb_move_result {
    /// Where the body ended.
    sb_vec3 position;
    /// For the next tick, if the move gave `dt`.
    sb_vec3 velocity;
    /// The signed height gained by steps and snaps.
    double stepped;
    uint16_t flags;
    /// The number of contacts, at most 16.
    uint8_t contact_count;
    /// The contact that it stands on. A column or a struct holds its index in the contacts.
    uint8_t ground;
    /// The number of triggers, at most 32.
    uint8_t trigger_count;
    /// The number of legs, at most 64.
    uint8_t leg_count;
    /// The size that it ended with.
    sb_vec3 half_extents;
    /// How far poses carried and pushed it.
    sb_vec3 carried;
    /// The pose that it rode.
    sb_ref carrier;
    /// The pose that crushed it.
    sb_ref crusher;
    /// The last planes that the move touched, each once.
    sb_contact contacts[SB_MAX_CONTACTS];
    /// The trigger volumes that the body was in at any time, in order of name.
    sb_trigger triggers[SB_MAX_TRIGGERS];
    /// Where each leg ended.
    sb_leg_end legs[SB_MAX_LEGS];
} sb_move_result;

/// The first thing in the way of a sweep or a ray, or the ground that a query found. On a miss,
/// `triangle`, `normal` and `point` are zero.
typedef struct sb_hit {
    /// Something was in the way.
    bool hit;
    /// The body overlapped the world where it was.
    bool started_inside;
    /// The surface is within `max_slope`.
    bool walkable;
    /// The triangle's index in the level. A body has none.
    uint32_t triangle;
    /// Of `delta` or `max_drop`; 1 on a miss.
    double fraction;
    /// Where it stopped, a skin clear of the surface.
    sb_vec3 position;
    /// The unit normal, towards the body or the ray.
    sb_vec3 normal;
    /// The point on the surface.
    sb_vec3 point;
    /// The body, the row or the pose that was met, if any.
    sb_ref other;
} sb_hit;

/// Has the world's defaults. The caller sets `object`.
sb_pose sb_default_pose(const sb_world *world);

/// Has the world's defaults. The caller sets `position`, `delta`, `half_extents`.
sb_move sb_default_move(const sb_world *world);

/// Has the world's defaults. The caller sets `position`.
sb_ground sb_default_ground(const sb_world *world);

/// Has the world's defaults. The caller sets `position`, `half_extents`.
sb_place sb_default_place(const sb_world *world);

/// Has the world's defaults. The caller sets `seed`, `half_extents`.
sb_spawn sb_default_spawn(const sb_world *world);

/// Walks, flies or bounces a body through the world.
sb_status sb_world_move(const sb_world *world, const sb_move *row, sb_scratch *scratch,
                        sb_move_result *result);

/// Finds what a body hits first along a straight line.
sb_status sb_world_sweep(const sb_world *world, const sb_sweep *row, sb_scratch *scratch,
                         sb_hit *result);

/// Finds what a ray hits first. It cannot slip between triangles that share an edge.
sb_status sb_world_raycast(const sb_world *world, const sb_ray *row, sb_scratch *scratch,
                           sb_hit *result);

/// Gives each row the result of sb_world_raycast, and is faster. A row that fails gets a miss
/// at fraction 0, and the others are served. Returns the status of the last failure, if any.
sb_status sb_world_raycast_batch(const sb_world *world, const sb_ray *rows, size_t count,
                                 sb_scratch *scratch, sb_hit *results);

/// Tells whether a body overlaps the world. Touching does not count.
sb_status sb_world_overlap(const sb_world *world, const sb_overlap *row, sb_scratch *scratch,
                           bool *result);

/// Tells whether a ray is clear, but for a skin at each end, so that a wall can be seen.
sb_status sb_world_sight(const sb_world *world, const sb_ray *row, sb_scratch *scratch,
                         bool *result);

/// Gives each row the result of sb_world_sight, and is faster. A row that fails gets false, and
/// the others are served. Returns the status of the last failure, if any.
sb_status sb_world_sight_batch(const sb_world *world, const sb_ray *rows, size_t count,
                               sb_scratch *scratch, bool *results);

/// Finds the first surface below a point, or within a skin above it.
sb_status sb_world_ground(const sb_world *world, const sb_ground *row, sb_scratch *scratch,
                          sb_hit *result);

/// Gives each row the result of sb_world_ground, and is faster. A row that fails gets a miss at
/// fraction 0, and the others are served. Returns the status of the last failure, if any.
sb_status sb_world_ground_batch(const sb_world *world, const sb_ground *rows, size_t count,
                                sb_scratch *scratch, sb_hit *results);

/// Finds the nearest free place for a body, as a move from there would. `hit` tells whether
/// there is one, and `started_inside` whether the body was pushed.
sb_status sb_world_place(const sb_world *world, const sb_place *row, sb_scratch *scratch,
                         sb_hit *result);

/// Picks by seed a place where a body stands on walkable ground, outside every closed solid.
/// `hit` tells whether one was found.
sb_status sb_world_spawn(const sb_world *world, const sb_spawn *row, sb_scratch *scratch,
                         sb_hit *result);

#endif
