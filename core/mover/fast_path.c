// The fast path: moves over open ground, along upright walls and through open air, which most are,
// and which the prepass settles.
#include "core/mover/move.h"
#include "core/mover/mover.h"

// A body may be this many skins further from a face than where it would rest.
#define SPARE_SKINS (1.0 / 256)

void sb_prepass_ask(const sb_world *world, const sb_move *move, sb_prepass *prepass) {
    const double skin = sb_frame_of(world)->info.skin;
    const sb_vec3 motion =
        sb_to_core_axes(world, move->dt > 0 ? sb_scale(move->velocity, move->dt) : move->delta);
    const sb_collider body =
        sb_collider_grown(sb_collider_at(SB_ROW_COLLIDER(world, move), SB_ROW_CENTRE(world, move)),
                          SB_MARGIN_SKINS * skin);
    bool may_walk = sb_may_walk(move->mode == SB_MODE_WALK, motion);
    prepass->filter = &move->filter;
    prepass->region = sb_box_bounds(sb_surroundings(body, motion, world));
    prepass->collider = body;
    prepass->motion = motion;
    prepass->depth = SB_PROBE_SKINS * skin;
    prepass->gap = may_walk * (1 + SPARE_SKINS - SB_MARGIN_SKINS) * skin;
    prepass->inset = sb_collider_bulge(&body) > 0 ? 0 : SB_LIP_SKINS * skin;
    prepass->step_height = move->step_height + SB_NEAR_SKINS * skin;
    prepass->floor_cosine = sb_floor_cosine(move->max_slope);
}

// Reporting a move that the prepass has settled

static inline void report_face(const sb_world *world, const sb_face *face, sb_contact_kind kind,
                               double speed, sb_contact *contact) {
    sb_face_describe(world, face, contact);
    contact->kind = kind;
    contact->fraction = 0;
    contact->speed = sb_max(speed, 0);
}

/// Returns what the walls leave of a velocity.
static sb_vec3 report_walls(const sb_world *world, const sb_prepass *prepass, sb_vec3 asked,
                            sb_move_result *result) {
    for (int i = 0; i < prepass->wall_count; i++) {
        const sb_face *wall = &prepass->walls[i];
        report_face(world, wall, SB_CONTACT_WALL, -sb_dot(wall->normal, asked),
                    &result->contacts[i]);
    }
    result->flags |= SB_TOUCHED_WALL;
    const sb_vec3 out = sb_flat(prepass->walls[0].normal);
    return prepass->wall_count > 1 ? sb_splat(0) : sb_along(asked, out, -sb_dot(out, asked));
}

void sb_report_settled(const sb_world *world, const sb_move *move, const sb_prepass *prepass,
                       sb_move_result *result) {
    const bool is_walk = prepass->result == SB_PREPASS_FREE_RUN;
    sb_vec3 velocity = move->dt > 0 ? sb_to_core_axes(world, move->velocity) : prepass->motion;
    sb_begin_result(move, result);
    if (is_walk) {
        const int ground = prepass->wall_count;
        result->flags = SB_GROUNDED;
        result->ground = (uint8_t)ground;
        result->contact_count = (uint8_t)(ground + 1);
        report_face(world, &prepass->floor, SB_CONTACT_FLOOR, -velocity.y,
                    &result->contacts[ground]);
        velocity = sb_flat(ground > 0 ? report_walls(world, prepass, velocity, result) : velocity);
    }
    const sb_vec3 motion = sb_add(is_walk ? prepass->run : prepass->motion, sb_splat(0));
    result->position = sb_add(move->position, sb_to_world_axes(world, motion));
    if (move->dt > 0) {
        result->velocity = sb_report_vector(world, velocity);
    }
}

// The same with a mover, for bodies, contact points and the trace

/// The hit of a body that has gone `along` a face, and then `way` towards it.
static sb_sweep_hit hit_on(const sb_prepass *prepass, const sb_face *face, sb_vec3 along,
                           sb_vec3 way) {
    return (sb_sweep_hit){.blocked = true,
                          .normal = face->normal,
                          .collider =
                              sb_collider_at(prepass->collider, sb_along(along, way, face->gap)),
                          .id = face->id};
}

static sb_sweep_hit hit_on_wall(const sb_prepass *prepass, int index) {
    const sb_face *wall = &prepass->walls[index];
    return hit_on(prepass, wall, sb_splat(0), sb_scale(wall->normal, -1));
}

static void trace_settled(const sb_mover *mover, const sb_prepass *prepass) {
    const bool is_walk = prepass->result == SB_PREPASS_FREE_RUN;
    const sb_scene *scene = &mover->scene;
    sb_vec3 at = mover->at;
    if (is_walk) {
        const sb_sweep_hit floor = hit_on(prepass, &prepass->floor, at, SB_DOWN);
        SB_TRACE(scene, .kind = SB_EVENT_GROUND, .collider = mover->body, .hit = &floor);
    }
    for (int i = 0; is_walk && i < prepass->wall_count; i++) {
        const sb_sweep_hit wall = hit_on_wall(prepass, i);
        const sb_vec3 wish = sb_lift_onto(prepass->floor.normal, prepass->motion);
        sb_trace_sweep(scene, mover->body, wish, wall);
        sb_travel(mover, &at, sb_scale(wish, 0));
        SB_TRACE(scene, .kind = SB_EVENT_STEP_TOO_HIGH, .collider = mover->body,
                 .motion = sb_flat(wish), .hit = &wall, .limit = mover->step_height);
        SB_TRACE(scene, .kind = SB_EVENT_SLIDE, .collider = mover->body, .hit = &wall);
    }
    const sb_vec3 motion = is_walk ? prepass->run : prepass->motion;
    sb_trace_sweep(scene, mover->body, motion, SB_NO_HIT);
    sb_travel(mover, &at, motion);
}

static void report_points(const sb_mover *mover, const sb_prepass *prepass,
                          sb_move_result *result) {
    for (int i = 0; i < result->contact_count; i++) {
        const sb_sweep_hit hit = i < prepass->wall_count
                                     ? hit_on_wall(prepass, i)
                                     : hit_on(prepass, &prepass->floor, prepass->run, SB_DOWN);
        result->contacts[i].point = sb_hit_point(&mover->scene, &hit);
        result->contacts[i].surface_normal = result->contacts[i].normal;
    }
}

/// The prepass has not seen the bodies, so only a plain run can be settled among them. A row in a
/// heap is out of work from its start, and its scene has dropped the bodies.
static bool is_clear_of_bodies(const sb_mover *mover, const sb_prepass *prepass) {
    return !mover->has_company ||
           (prepass->result == SB_PREPASS_FREE_RUN && prepass->wall_count == 0 &&
            !sb_out_of_work(mover) &&
            !sb_scene_meets_bodies(&mover->scene, mover->body, prepass->run) &&
            !sb_out_of_work(mover));
}

bool sb_try_fast_path(const sb_mover *mover, const sb_move *move, const sb_prepass *prepass,
                      sb_move_result *result) {
    if (!sb_is_settled(prepass) || !is_clear_of_bodies(mover, prepass)) {
        return false;
    }
    if (mover->scene.search.scratch->trace) {
        trace_settled(mover, prepass);
    }
    sb_report_settled(mover->scene.search.world, move, prepass, result);
    if (move->contact_points) {
        report_points(mover, prepass, result);
    }
    return true;
}

bool sb_start_on_floor(sb_mover *mover, const sb_prepass *prepass) {
    if (prepass->result != SB_PREPASS_ON_FLOOR && prepass->result != SB_PREPASS_FREE_RUN) {
        return false;
    }
    const sb_sweep_hit floor = hit_on(prepass, &prepass->floor, mover->at, SB_DOWN);
    mover->contacts.hits[0] = floor;
    mover->contacts.lefts[0] = mover->left;
    mover->contacts.count = 1;
    mover->grounded = true;
    sb_footing_on_floor(&mover->footing, &floor);
    SB_TRACE(&mover->scene, .kind = SB_EVENT_GROUND, .collider = mover->body, .hit = &floor);
    return true;
}
