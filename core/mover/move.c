// One move from its row to its result.
#include "core/mover/move.h"

#include "core/mover/mover.h"
#include "core/query/depenetrate.h"

// A rise of fewer skins than this is no jump, and the body can end it on the ground.
#define JUMP_SKINS (1.0 / 64)

// The sine of 30 degrees. Going down a gentler face is no fall, however low max_slope is.
#define LEAST_FALL_SINE 0.5

// Far more than two rays of a few skins take, unless hundreds of triangles lie on one spot.
#define MAX_TREAD_WORK 1024

static void meet_bodies(sb_mover *mover, const sb_prepass *prepass) {
    const double reach = sb_move_reach(sb_length(prepass->motion), 1, mover->scene.skin);
    const sb_company company =
        sb_scene_begin_move(&mover->scene, mover->body, reach, &prepass->region);
    mover->has_company = company != SB_COMPANY_NONE;
    mover->budget_end = company == SB_COMPANY_HEAP ? 0 : mover->budget_end;
}

bool sb_mover_begin(sb_mover *mover, const sb_world *world, const sb_move *move,
                    const sb_prepass *prepass, uint64_t budget_end, sb_scratch *scratch) {
    mover->budget_end = budget_end;
    mover->body = SB_ROW_COLLIDER(world, move);
    mover->walks = move->mode == SB_MODE_WALK;
    mover->step_height = move->step_height;
    mover->snap = move->snap == SB_AUTO ? move->step_height : move->snap;
    mover->floor_cosine = prepass->floor_cosine;
    mover->metre = sb_frame_of(world)->info.units_per_metre;
    mover->at = sb_splat(0);
    mover->velocity = move->dt > 0 ? sb_to_core_axes(world, move->velocity) : sb_splat(0);
    mover->grounded = false;
    mover->stepped = 0;
    mover->flags = 0;
    mover->contacts.count = 0;
    bool ready =
        sb_scene_begin(&mover->scene, world, scratch, &move->filter, prepass->collider.centre);
    mover->scene.search.work_end = budget_end + sb_work_reserve(scratch);
    scratch->nearby = prepass->nearby;
    scratch->work += prepass->work;
    mover->has_company = false;
    if (sb_scene_has_bodies(&mover->scene)) {
        meet_bodies(mover, prepass);
    }
    return ready;
}

static bool leave_overlap(sb_mover *mover, double max_push) {
    sb_depenetration way_out = sb_depenetrate(&mover->scene, mover->body, max_push);
    if (way_out.was_inside) {
        mover->flags |= way_out.found ? SB_PUSHED : SB_STUCK;
        SB_TRACE(&mover->scene, .kind = way_out.found ? SB_EVENT_PUSHED : SB_EVENT_STUCK,
                 .collider = sb_mover_at(mover, mover->at), .motion = way_out.shift,
                 .value = sb_length(way_out.shift), .limit = way_out.max_push);
    }
    mover->at = way_out.shift;
    if (way_out.found && mover->scene.margin < 0) {
        SB_TRACE(&mover->scene, .kind = SB_EVENT_NO_ROOM_FOR_SKIN,
                 .collider = sb_mover_at(mover, mover->at));
    }
    return way_out.found;
}

/// Stands the body on what is underfoot, if it `may`.
static sb_below look_underfoot(sb_mover *mover, bool may) {
    sb_footing footing;
    sb_below below = sb_find_ground(mover, mover->at, 0, &footing);
    if (below == SB_BELOW_GROUND && may) {
        sb_mover_stand(mover, &footing);
        SB_TRACE(&mover->scene, .kind = SB_EVENT_GROUND, .collider = sb_mover_at(mover, mover->at),
                 .hit = &footing.supports[footing.count - 1]);
    }
    return below;
}

bool sb_mover_start(sb_mover *mover, bool may_walk, double max_push) {
    if (look_underfoot(mover, may_walk) != SB_BELOW_UNKNOWN) {
        return true;
    }
    if (!leave_overlap(mover, max_push)) {
        return false;
    }
    look_underfoot(mover, may_walk);
    return true;
}

void sb_mover_travel(sb_mover *mover, sb_vec3 delta) {
    sb_vec3 left = delta;
    do {
        left = mover->grounded ? sb_walk(mover, left) : sb_fly(mover, left);
    } while (!sb_is_zero(left) && !sb_out_of_work(mover));
    sb_mover_check_budget(mover);
    mover->left = 0;
    if (!mover->grounded && delta.y < sb_skins(mover, JUMP_SKINS)) {
        look_underfoot(mover, true);
    }
}

static void make_move(sb_mover *mover, const sb_prepass *prepass, double max_push) {
    const sb_vec3 delta = prepass->motion;
    bool may_walk = sb_may_walk(mover->walks, delta);
    if (!sb_start_on_floor(mover, prepass) && !sb_mover_start(mover, may_walk, max_push)) {
        mover->velocity = sb_splat(0);
        return;
    }
    sb_mover_travel(mover, delta);
    if (mover->grounded && mover->walks) {
        mover->velocity.y = 0;
    }
}

/// A fall that began the move against a steep face was running down it, faster than it sank.
static double fall_speed(const sb_mover *mover, sb_vec3 asked, double size) {
    double sine = 1;
    for (int i = 0; i < mover->contacts.count; i++) {
        const sb_sweep_hit *face = &mover->contacts.hits[i];
        if (face->normal.y > 0 && !sb_is_floor(mover, face) &&
            mover->contacts.lefts[i] > size - mover->scene.skin) {
            sine = sb_min(sine, sb_length(sb_flat(face->normal)));
        }
    }
    return -asked.y / sb_max(sine, LEAST_FALL_SINE);
}

/// Floors take none of a walker's run and all of its fall, whatever their slope. So does the
/// ground.
static double impact_speed(const sb_mover *mover, int contact, sb_vec3 asked, double size) {
    const sb_sweep_hit *hit = &mover->contacts.hits[contact];
    bool is_ground = mover->grounded && contact == mover->contacts.count - 1;
    bool lands = mover->walks && (is_ground || sb_is_floor(mover, hit));
    return sb_max(lands ? fall_speed(mover, asked, size) : -sb_dot(hit->normal, asked), 0);
}

static bool is_walkable(const sb_mover *mover, sb_vec3 front) {
    return front.y * front.y >= sb_dot(front, front) * mover->floor_cosine * mover->floor_cosine;
}

/// At the edge of a tread, the triangle that holds the body up may be the riser's. Looks beside it
/// for the tread's. Describing is not work, so that asking for more cannot cut a move short.
static bool find_tread(const sb_mover *mover, const sb_sweep_hit *floor, sb_kernel_hit *tread) {
    const sb_vec3 front = sb_hit_front(&mover->scene, floor->id, floor->normal);
    if (is_walkable(mover, front)) {
        return false;
    }
    const uint64_t work = mover->scene.search.scratch->work;
    sb_scene apart = mover->scene;
    apart.search.work_end = work + MAX_TREAD_WORK;
    const sb_scene *scene = &apart;
    const sb_vec3 point = sb_add(scene->start, sb_hit_offset(scene, floor));
    const double reach = sb_skins(mover, sb_steepest_floor(mover) + 1);
    bool found = false;
    for (int side = -1; side <= 1 && !found; side += 2) {
        const sb_vec3 beside = sb_along(point, sb_normalise(sb_flat(front)), side * scene->skin);
        found = sb_scene_raycast(scene, sb_along(beside, SB_UP, reach),
                                 sb_scale(SB_DOWN, 2 * reach), tread) &&
                is_walkable(mover, tread->normal);
    }
    found &= !sb_search_abandoned(&scene->search);
    scene->search.scratch->work = work;
    return found;
}

static void report_tread(const sb_mover *mover, const sb_sweep_hit *floor, bool with_point,
                         sb_contact *contact) {
    sb_kernel_hit tread;
    if (!find_tread(mover, floor, &tread)) {
        return;
    }
    if (floor->edge == SB_EDGE_STOOD_ON) {
        const sb_contact edge = *contact;
        sb_sweep_hit on_tread = *floor;
        on_tread.id = tread.id;
        sb_hit_describe_contact(&mover->scene, &on_tread, false, contact);
        contact->distance = edge.distance;
        contact->point = edge.point;
    }
    if (with_point) {
        contact->surface_normal = sb_report_vector(mover->scene.search.world, tread.normal);
    }
}

static void report_contact(const sb_mover *mover, const sb_sweep_hit *hit, bool with_point,
                           sb_contact *contact) {
    sb_hit_describe_contact(&mover->scene, hit, with_point, contact);
    if (hit->edge == SB_EDGE_STOOD_ON || (with_point && sb_is_floor(mover, hit))) {
        report_tread(mover, hit, with_point, contact);
    }
    contact->kind = sb_is_floor(mover, hit)                 ? SB_CONTACT_FLOOR
                    : hit->normal.y <= -mover->floor_cosine ? SB_CONTACT_CEILING
                                                            : SB_CONTACT_WALL;
}

void sb_mover_report(const sb_mover *mover, const sb_move *move, sb_vec3 asked, double size,
                     sb_move_result *result) {
    static const uint16_t FLAG_OF_KIND[] = {
        [SB_CONTACT_WALL] = SB_TOUCHED_WALL, [SB_CONTACT_CEILING] = SB_TOUCHED_CEILING};
    const sb_world *world = mover->scene.search.world;
    result->position = sb_add(move->position, sb_to_world_axes(world, mover->at));
    result->velocity = sb_report_vector(world, mover->velocity);
    result->half_extents = move->half_extents;
    result->carried = sb_splat(0);
    result->carrier = result->crusher = (sb_ref){0};
    result->trigger_count = result->leg_count = 0;
    result->stepped = mover->stepped;
    result->flags = mover->flags | (mover->grounded ? SB_GROUNDED : 0);
    result->contact_count = (uint8_t)mover->contacts.count;
    // Standing on something is the last thing that a grounded move does.
    assert(!mover->grounded || mover->contacts.count > 0);
    result->ground = mover->grounded ? (uint8_t)(mover->contacts.count - 1) : 0;
    for (int i = 0; i < mover->contacts.count; i++) {
        const sb_sweep_hit *hit = &mover->contacts.hits[i];
        sb_contact *contact = &result->contacts[i];
        report_contact(mover, hit, move->contact_points, contact);
        contact->fraction = size > 0 ? sb_max(1 - mover->contacts.lefts[i] / size, 0) : 0;
        contact->speed = impact_speed(mover, i, asked, size);
        result->flags |= FLAG_OF_KIND[contact->kind];
    }
}

__attribute__((noinline)) static sb_outcome run_mover(const sb_world *world, const sb_move *move,
                                                      const sb_prepass *prepass,
                                                      uint64_t budget_end, sb_scratch *scratch,
                                                      sb_move_result *result) {
    sb_mover mover;
    if (!sb_mover_begin(&mover, world, move, prepass, budget_end, scratch)) {
        return SB_ROW_OUT_OF_MEMORY;
    }
    const sb_vec3 asked = move->dt > 0 ? mover.velocity : prepass->motion;
    const double size = mover.left = sb_size(prepass->motion);
    SB_TRACE(&mover.scene, .kind = SB_EVENT_BEGIN, .collider = sb_mover_at(&mover, mover.at),
             .motion = prepass->motion);
    if (sb_try_fast_path(&mover, move, prepass, result)) {
        return SB_ROW_DONE;
    }
    if (move->mode == SB_MODE_BOUNCE) {
        sb_bounce(&mover, move, prepass, result);
    } else {
        make_move(&mover, prepass, move->max_push);
        sb_mover_report(&mover, move, asked, size, result);
    }
    return sb_end_move(scratch, budget_end, &result->flags);
}

sb_outcome sb_move_once(const sb_world *world, const sb_move *move, const sb_prepass *prepass,
                        uint64_t budget_end, sb_scratch *scratch, sb_move_result *result) {
    sb_prepass own;
    if (!prepass) {
        sb_prepass_ask(world, move, &own);
        sb_scene_prepass(world, &own, 1, false, scratch);
        prepass = &own;
    }
    if (!sb_is_settled(prepass) || move->contact_points || scratch->trace ||
        sb_filter_has_bodies(&move->filter)) {
        return run_mover(world, move, prepass, budget_end, scratch, result);
    }
    scratch->work += prepass->work;
    sb_report_settled(world, move, prepass, result);
    return SB_ROW_DONE;
}
