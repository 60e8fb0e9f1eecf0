// A ride is a series of substeps. In each, the pose underfoot carries the body past what stands
// still, and then every pose that has run into it pushes it. A substep is as long as it can be
// while the poses that touch the body go a short and nearly straight way past it, so one that only
// carries it, or never reaches it, takes the whole tick at any speed.
#include "core/mover/ride.h"

#include "core/mover/move.h"
#include "core/mover/rider.h"
#include "core/query/depenetrate.h"
#include "core/scene/dynamics.h"

// How far a pose may go past a body that it touches, or a body be scraped along, in one substep.
#define STRIDE_METRES 0.25

// Up to this turn, in radians, an arc's middle tells how far it strays from its chord.
#define GREATEST_TURN 0.5

// A substep that is too long is cut to this share of what would just do, so that it soon does.
#define SAFETY 0.875

// A pose that tilts by fewer radians than this does so by rounding.
#define LEAST_TILT 1e-12

// What it costs to work out how one pose passes the body.
#define WORK_PER_POSE 24

/// A substep that is being tried.
typedef struct trial {
    sb_rider *rider;
    sb_substep step;
    sb_vec3 carry;
    bool is_scraped;
    double share; ///< Of its length, that will do. At least 1 if all of it does.
    double slip;  ///< How far the ground that carries the body may sink from under it.
    bool may_touch;
} trial;

static bool is_moving(const sb_rider *rider, sb_ref ref) {
    return ref.kind == SB_REF_POSE && sb_pose_moves(&rider->poses, ref.index);
}

static sb_vec3 feet_of(const sb_mover *mover) {
    return sb_along(mover->at, SB_DOWN, mover->body.half.y);
}

/// A body that stands on two things goes with the one under its axis.
static sb_ref underfoot(const sb_mover *mover, const sb_footing *footing) {
    const sb_scene *scene = &mover->scene;
    const sb_sweep_hit *ground = &footing->supports[footing->count - 1];
    const sb_collider axis = {mover->at, {scene->skin, mover->body.half.y, scene->skin}};
    if (sb_scene_still_faces(scene, ground, axis, 1)) {
        return sb_hit_other(ground->id);
    }
    const sb_vec3 start = sb_add(scene->start, sb_along(feet_of(mover), SB_UP, scene->skin));
    sb_kernel_hit below;
    const bool hits = sb_scene_raycast(
        scene, start, sb_scale(SB_DOWN, sb_skins(mover, SB_NEAR_SKINS + 1)), &below);
    return sb_hit_other(hits ? below.id : ground->id);
}

/// Finds what carries the body at this time, and follows it down by up to `depth`.
static sb_below find_carrier(sb_rider *rider, double time, double depth) {
    sb_mover *mover = &rider->mover;
    sb_footing footing;
    sb_rider_see(rider, (sb_poses){.time = time});
    const sb_below below = sb_find_ground(mover, mover->at, depth, &footing);
    rider->carrier = (sb_ref){0};
    if (below == SB_BELOW_GROUND) {
        if (depth > 0 && footing.drop > 0) {
            sb_travel(mover, &mover->at, sb_scale(SB_DOWN, footing.drop));
        }
        rider->is_on_level_ground = footing.supports[footing.count - 1].normal.y >= 1 - LEAST_TILT;
        const sb_ref ground = underfoot(mover, &footing);
        rider->carrier = is_moving(rider, ground) ? ground : rider->carrier;
    }
    return below;
}

// Choosing a substep

/// How a pose passes the body in a substep, as seen from the pose where it was at the start.
typedef struct passage {
    sb_vec3 motion; ///< Of the body's centre.
    double turn;    ///< The chord of the pose's turn, at a radius of 1.
    double stray;   ///< The most that any of the body leaves that straight motion.
} passage;

static passage passage_of(const trial *it, uint32_t pose) {
    const sb_rider *rider = it->rider;
    const sb_substep *step = &it->step;
    const sb_vec3 end = sb_add(step->start, it->carry);
    passage made = {sb_sub(sb_rider_carry(rider, pose, end, step->to, step->from), step->start),
                    sb_pose_turn(&rider->poses, pose, step->from, step->to)};
    if (made.turn > 0) {
        const sb_vec3 middle = sb_rider_carry(rider, pose, sb_along(step->start, it->carry, 0.5),
                                              (step->from + step->to) / 2, step->from);
        const double bow = sb_length(sb_sub(middle, sb_along(step->start, made.motion, 0.5)));
        made.stray = 2 * bow + made.turn * sb_length(rider->mover.body.half);
    }
    rider->mover.scene.search.scratch->work += WORK_PER_POSE;
    return made;
}

/// A turn about the vertical leaves the ground as it was under an upright body, but for a slope.
static bool tilts(const trial *it, uint32_t pose) {
    const sb_poses *poses = &it->rider->poses;
    const sb_vec3 before = sb_pose_transform(poses, pose, it->step.from).rows[1];
    const sb_vec3 after = sb_pose_transform(poses, pose, it->step.to).rows[1];
    return !it->rider->is_on_level_ground || sb_size(sb_sub(after, before)) > LEAST_TILT;
}

static void judge_pose(void *context, uint32_t pose) {
    trial *it = context;
    sb_mover *mover = &it->rider->mover;
    if (!sb_pose_moves(&it->rider->poses, pose) || it->share < 1 || sb_out_of_work(mover)) {
        return;
    }
    const passage past = passage_of(it, pose);
    const double distance = sb_length(past.motion);
    if (distance + past.stray <= sb_skins(mover, SB_TOUCH_SKINS)) {
        return;
    }
    if (past.turn > GREATEST_TURN) {
        it->share = GREATEST_TURN / past.turn;
        return;
    }
    const double load =
        sb_max(distance / (STRIDE_METRES * mover->metre), past.stray / sb_greatest_stray(mover));
    double clear = 0;
    if (load > 1) {
        const sb_scene alone = sb_rider_see_alone(it->rider, pose, it->step.from);
        const sb_collider body = sb_collider_grown(sb_mover_at(mover, mover->at), past.stray);
        const sb_sweep_hit hit = sb_scene_sweep(&alone, body, past.motion);
        if (!hit.blocked) {
            return;
        }
        // A body that is grown by much says little of how near the pose is.
        clear =
            hit.inside && load > 4 && past.stray > sb_greatest_stray(mover) ? 0.25 : hit.fraction;
    }
    it->may_touch = true;
    it->share = sb_min(it->share, sb_max(clear, 1 / load));
    if (it->rider->carrier.kind == SB_REF_POSE && it->rider->carrier.index == pose) {
        it->slip += past.turn > 0 && tilts(it, pose) ? 2 * past.stray : 0;
    }
}

static void judge_carry(trial *it) {
    sb_rider *rider = it->rider;
    const sb_mover *mover = &rider->mover;
    const sb_vec3 feet = feet_of(mover);
    it->carry =
        sb_sub(sb_rider_carry(rider, rider->carrier.index, feet, it->step.from, it->step.to), feet);
    sb_rider_see(rider, (sb_poses){.time = 1, .hides_moving = true});
    const sb_sweep_hit hit =
        sb_scene_sweep(&mover->scene, sb_mover_at(mover, mover->at), it->carry);
    if (hit.blocked) {
        it->is_scraped = it->may_touch = true;
        it->slip = sb_length(it->carry);
        it->share = sb_max(hit.fraction, STRIDE_METRES * mover->metre / it->slip);
    }
}

/// Shortens `*length` until a substep that long will do, and then sets it for the next one.
static trial choose_substep(sb_rider *rider, double from, double *length) {
    const sb_mover *mover = &rider->mover;
    for (;;) {
        trial it = {rider, {from, sb_min(from + *length, 1), mover->at}, .share = INFINITY};
        if (rider->carrier.kind == SB_REF_POSE) {
            judge_carry(&it);
        }
        // The margin takes in the poses that a push may bring the body to.
        sb_rider_visit_poses(rider, mover->at, sb_add(mover->at, it.carry),
                             STRIDE_METRES * mover->metre, judge_pose, &it);
        *length = (it.step.to - from) * sb_min(it.share * SAFETY, 2);
        if (it.share >= 1 || sb_out_of_work(mover)) {
            return it;
        }
    }
}

// Taking it

static void carry(sb_rider *rider, const trial *it) {
    sb_mover *mover = &rider->mover;
    SB_TRACE(&mover->scene, .kind = SB_EVENT_CARRY, .collider = sb_mover_at(mover, mover->at),
             .motion = it->carry, .value = rider->carrier.index);
    if (it->is_scraped) {
        sb_rider_see(rider, (sb_poses){.time = 1, .hides_moving = true});
        mover->grounded = false;
        sb_mover_travel(mover, it->carry);
    } else {
        sb_travel(mover, &mover->at, it->carry);
    }
}

static void take_substeps(sb_rider *rider, sb_ride *ride) {
    sb_mover *mover = &rider->mover;
    double length = 1;
    for (double time = 0; time < 1;) {
        const trial it = choose_substep(rider, time, &length);
        if (sb_out_of_work(mover)) {
            break;
        }
        if (rider->carrier.kind == SB_REF_POSE) {
            ride->carrier = rider->carrier;
            carry(rider, &it);
        }
        if (it.may_touch) {
            sb_shove(rider, &it.step);
        }
        time = it.step.to;
        if (rider->crusher.kind == SB_REF_NONE && (time < 1 || it.slip > 0)) {
            find_carrier(rider, time, it.slip);
        }
        ride->is_straight &= time == 1 && !it.is_scraped &&
                             sb_is_zero(sb_sub(mover->at, sb_add(it.step.start, it.carry)));
        if (rider->crusher.kind != SB_REF_NONE) {
            SB_TRACE(&mover->scene, .kind = SB_EVENT_CRUSHED,
                     .collider = sb_mover_at(mover, mover->at), .value = rider->crusher.index,
                     .limit = time);
            break;
        }
        SB_TRACE(&mover->scene, .kind = SB_EVENT_SUBSTEP, .collider = sb_mover_at(mover, mover->at),
                 .value = it.step.from, .limit = time);
    }
}

// The start and the end

/// The moving poses that a body is inside at one time.
typedef struct overlap {
    sb_rider *rider;
    double time;
    sb_ref deepest;
    double depth;
} overlap;

static void measure_overlap(void *context, uint32_t pose) {
    overlap *it = context;
    const sb_mover *mover = &it->rider->mover;
    if (!sb_pose_moves(&it->rider->poses, pose) ||
        (it->deepest.kind != SB_REF_NONE && sb_out_of_work(mover))) {
        return;
    }
    sb_scene alone = sb_rider_see_alone(it->rider, pose, it->time);
    alone.start = sb_add(alone.start, mover->at);
    const sb_depenetration way_out = sb_depenetrate(&alone, mover->body, it->rider->max_push);
    const double depth = way_out.found ? sb_length(way_out.shift) : way_out.max_push;
    if (way_out.was_inside && depth >= it->depth) {
        it->depth = depth;
        it->deepest = (sb_ref){SB_REF_POSE, pose};
    }
}

static overlap find_overlap(sb_rider *rider, double time) {
    overlap found = {rider, time};
    sb_rider_visit_poses(rider, rider->mover.at, rider->mover.at, 0, measure_overlap, &found);
    return found;
}

/// A body that is left where it is, as the poses go on, is crushed by any that ends in it.
static void leave_behind(sb_rider *rider) {
    sb_mover *mover = &rider->mover;
    rider->crusher = find_overlap(rider, 1).deepest;
    if (rider->crusher.kind != SB_REF_NONE) {
        SB_TRACE(&mover->scene, .kind = SB_EVENT_CRUSHED, .collider = sb_mover_at(mover, mover->at),
                 .value = rider->crusher.index, .limit = 1);
    }
}

/// Pushes out a body that starts inside, as its move would have a tick ago. One that a pose is
/// still crushing is not shot out at the side. Returns false if there is no room.
static bool leave_overlap(sb_rider *rider) {
    sb_mover *mover = &rider->mover;
    const overlap start = find_overlap(rider, 0);
    sb_rider_see(rider, (sb_poses){.time = 1, .hides_moving = true});
    sb_scene tight = mover->scene;
    sb_scene_drop_margin(&tight);
    const bool is_in_level = sb_scene_overlaps(&tight, mover->body);
    double max_push = rider->max_push;
    if (start.deepest.kind != SB_REF_NONE && !is_in_level) {
        max_push = sb_min(max_push, SB_MAX_LEVERAGE * start.depth);
    }
    sb_rider_see(rider, (sb_poses){.time = 0});
    if (sb_mover_start(mover, false, max_push)) {
        find_carrier(rider, 0, 0);
        return true;
    }
    if (!is_in_level) {
        leave_behind(rider);
    }
    return false;
}

static bool begin(sb_rider *rider, const sb_world *world, const sb_move *move, uint64_t budget_end,
                  sb_scratch *scratch) {
    sb_mover *mover = &rider->mover;
    sb_prepass unanswered = {.nearby.region = sb_no_bounds()};
    sb_prepass_ask(world, move, &unanswered);
    if (!sb_mover_begin(mover, world, move, &unanswered, budget_end, scratch)) {
        return false;
    }
    mover->scene.bodies.reach = INFINITY;
    mover->velocity = sb_splat(0);
    mover->left = 0;
    rider->poses = move->filter.dynamics->poses;
    mover->scene.search.poses = &rider->poses;
    rider->max_push = move->max_push == SB_AUTO ? 2 * sb_largest(mover->body.half) : move->max_push;
    rider->crusher = (sb_ref){0};
    return true;
}

static sb_outcome take_ride(const sb_world *world, const sb_move *move, uint64_t budget_end,
                            sb_scratch *scratch, sb_ride *ride) {
    sb_rider rider;
    sb_mover *mover = &rider.mover;
    if (!begin(&rider, world, move, budget_end, scratch)) {
        return SB_ROW_OUT_OF_MEMORY;
    }
    SB_TRACE(&mover->scene, .kind = SB_EVENT_RIDE, .collider = mover->body);
    const bool is_clear = find_carrier(&rider, 0, 0) != SB_BELOW_UNKNOWN || leave_overlap(&rider);
    const sb_vec3 pushed = mover->at;
    ride->is_straight = sb_is_zero(pushed);
    if (is_clear) {
        take_substeps(&rider, ride);
    }
    sb_mover_check_budget(mover);
    if ((mover->flags & SB_CUT_SHORT) && is_clear && rider.crusher.kind == SB_REF_NONE) {
        leave_behind(&rider);
    }
    ride->position = sb_add(move->position, sb_to_world_axes(world, mover->at));
    ride->carried = sb_report_vector(world, sb_sub(mover->at, pushed));
    ride->crusher = rider.crusher;
    ride->flags = (mover->flags & (SB_PUSHED | SB_CUT_SHORT)) |
                  (rider.crusher.kind == SB_REF_NONE ? 0 : SB_CRUSHED);
    return sb_end_move(scratch, budget_end, &ride->flags);
}

typedef struct lookout {
    const sb_poses *poses;
    bool sees_motion;
} lookout;

static void note_pose(void *context, uint32_t pose) {
    lookout *it = context;
    it->sees_motion |= sb_pose_moves(it->poses, pose);
}

bool sb_may_ride(const sb_world *world, const sb_move *move, sb_scratch *scratch) {
    const sb_dynamics *dynamics = move->filter.dynamics;
    if (!dynamics || !sb_poses_any_moves(&dynamics->poses)) {
        return false;
    }
    const sb_box box = {SB_ROW_CENTRE(world, move), sb_to_core_axes(world, move->half_extents)};
    const double near = (SB_NEAR_SKINS + 1) * sb_frame_of(world)->info.skin;
    lookout it = {&dynamics->poses};
    scratch->work += sb_poses_visit(it.poses, sb_bounds_grown(sb_box_bounds(box), near), UINT64_MAX,
                                    note_pose, &it);
    return it.sees_motion;
}

sb_outcome sb_run_ride(const sb_world *world, const sb_move *move, uint64_t budget_end,
                       sb_scratch *scratch, sb_ride *ride) {
    const uint64_t start = scratch->work;
    *ride = sb_no_ride(move);
    const sb_outcome outcome = take_ride(world, move, budget_end, scratch, ride);
    ride->work = scratch->work - start;
    return outcome;
}
