#include "verify/audit/audit.h"

#include "core/mover/mover.h"
#include "core/mover/slide.h"

// The most that a clear start is shifted, unreported, to give it its skin.
#define NUDGE_SKINS (SB_NEAR_SKINS + 1)

// The tread of an edge that is stood on lies within this many skins of the contact.
#define TREAD_SKINS 32

// A stride that is taken again starts from a place that it reached this recently.
#define ROUTE_MEMORY 1024

/// What is known of one move, as offsets from its start with Y up.
typedef struct audit {
    const sb_world *world;
    const sb_oracle *oracle;
    const sb_move *move;
    const sb_move_result *result;
    double skin;
    sb_vec3 anchor, half, delta;
    sb_vec3 push, end;

    sb_breach on_route;
    double lifted;
    size_t reached_count;
    sb_vec3 reached[ROUTE_MEMORY]; ///< Places that the body is proven able to get to.
} audit;

const char *sb_breach_text(sb_breach breach) {
#define SB_BREACH_TEXT(id, text) text,
    static const char *const TEXTS[] = {SB_BREACHES(SB_BREACH_TEXT)};
    return TEXTS[breach];
}

static bool meets(const audit *it, sb_vec3 centre, double skins, sb_vec3 motion) {
    sb_collider body = {sb_add(it->anchor, centre), sb_add(it->half, sb_splat(skins * it->skin)),
                        it->move->shape};
    return sb_oracle_sweep(it->oracle, &it->move->filter, body, motion) != SB_NO_TRIANGLE;
}

static bool was_reached(const audit *it, sb_vec3 place, double skins) {
    for (size_t age = 1; age <= ROUTE_MEMORY && age <= it->reached_count; age++) {
        sb_vec3 known = it->reached[(it->reached_count - age) % ROUTE_MEMORY];
        if (sb_largest(sb_abs(sb_sub(known, place))) <= skins * it->skin) {
            return true;
        }
    }
    return false;
}

static void reach(audit *it, sb_vec3 place) {
    // A body that is wedged travels by nothing hundreds of times, which would flush the memory.
    if (it->reached_count < 2 ||
        !sb_is_zero(sb_sub(place, it->reached[(it->reached_count - 1) % ROUTE_MEMORY]))) {
        it->reached[it->reached_count++ % ROUTE_MEMORY] = place;
    }
}

static void on_travel(audit *it, sb_vec3 from, sb_vec3 motion) {
    bool is_first = it->reached_count == 1 && !was_reached(it, from, 0);
    if (is_first && was_reached(it, from, NUDGE_SKINS)) {
        reach(it, from);
    }
    if (!was_reached(it, from, 0)) {
        it->on_route = SB_BREACH_LEAVES_ROUTE;
    } else if (meets(it, from, -SB_INSIDE_SKINS, motion)) {
        it->on_route = SB_BREACH_PASSES_THROUGH;
    }
    reach(it, sb_add(from, motion));
}

static void on_event(void *context, const sb_event *event) {
    audit *it = context;
    if (event->kind == SB_EVENT_TRAVEL) {
        on_travel(it, event->collider.centre, event->motion);
    } else if (event->kind == SB_EVENT_PUSHED) {
        it->push = event->motion;
        reach(it, it->push);
    } else if (event->kind == SB_EVENT_BEGIN && it->move->inputs) {
        it->delta = event->motion;
    } else if (event->kind == SB_EVENT_STEP) {
        // A rounded underside may start below the tread that it steps from.
        const double highest = it->move->step_height + sb_collider_bulge(&event->collider);
        it->lifted += sb_min(event->value, highest + 2 * it->skin);
    }
}

static bool has(const audit *it, unsigned flags) {
    return (it->result->flags & flags) != 0;
}

/// Grazing the edge of a surface is not going through it, so every line close by must pierce too.
static bool pushes_through(const audit *it) {
    for (int i = 0; i < 6; i++) {
        double aside = (i < 3 ? SB_INSIDE_SKINS : -SB_INSIDE_SKINS) * it->skin;
        sb_vec3 start = sb_along(it->anchor, sb_unit_axis(i % 3), aside);
        if (sb_oracle_pierce(it->oracle, &it->move->filter, start, it->push, it->skin / 8) ==
            SB_NO_TRIANGLE) {
            return false;
        }
    }
    return true;
}

static bool sees_a_face(const audit *it, sb_vec3 motion) {
    sb_vec3 start = sb_along(it->anchor, sb_normalise(it->push), it->skin / 16);
    sb_collider speck = {start, sb_splat(SB_INSIDE_SKINS * it->skin), SB_SHAPE_BOX};
    return sb_oracle_sweep(it->oracle, &it->move->filter, speck, motion) != SB_NO_TRIANGLE;
}

/// A centre may leave a closed solid that has no room for the body. Such a solid has faces above it
/// and on every side, and on some axis close by both ways.
static bool starts_in_solid(const audit *it) {
    const double span = sb_sum(sb_sub(it->world->info.high, it->world->info.low)) + it->skin;
    const double close = 4 * sb_length(it->half);
    bool is_cramped = false;
    for (int i = 0; i < 3; i++) {
        sb_vec3 way = sb_unit_axis(i);
        if (!sees_a_face(it, sb_scale(way, span)) ||
            (i != 1 && !sees_a_face(it, sb_scale(way, -span)))) {
            return false;
        }
        is_cramped |=
            sees_a_face(it, sb_scale(way, close)) && sees_a_face(it, sb_scale(way, -close));
    }
    return is_cramped;
}

static sb_breach check_start(const audit *it) {
    if (!has(it, SB_STUCK | SB_PUSHED)) {
        return SB_BREACH_NONE;
    }
    double max_push = it->move->max_push == SB_AUTO ? 2 * sb_largest(it->half) : it->move->max_push;
    if (!meets(it, sb_splat(0), 0, sb_splat(0))) {
        return SB_BREACH_CLEAR_START_DISTURBED;
    }
    if (has(it, SB_STUCK)) {
        return sb_is_zero(it->end) ? SB_BREACH_NONE : SB_BREACH_MOVED_WHILE_STUCK;
    }
    if (pushes_through(it) && !starts_in_solid(it)) {
        return SB_BREACH_PUSHED_THROUGH;
    }
    return sb_length(it->push) > max_push + NUDGE_SKINS * it->skin ? SB_BREACH_PUSHED_TOO_FAR
                                                                   : SB_BREACH_NONE;
}

static sb_breach check_route(const audit *it) {
    if (meets(it, it->end, -SB_INSIDE_SKINS, sb_splat(0))) {
        return SB_BREACH_ENDS_INSIDE;
    }
    if (!was_reached(it, it->end, it->reached_count == 1 ? NUDGE_SKINS : SB_TOUCH_SKINS)) {
        return SB_BREACH_LEAVES_ROUTE;
    }
    return it->on_route;
}

/// On an edge a contact has the body's normal, and `surface_normal` is a face's. Only for a face
/// that is met exactly edge on, which has no side towards the body, is it the contact's.
static bool is_true_surface(const audit *it, sb_vec3 point, const sb_contact *contact) {
    const sb_collider around = {point, sb_splat(TREAD_SKINS * it->skin), SB_SHAPE_BOX};
    const sb_vec3 normal = sb_to_core_axes(it->world, contact->surface_normal);
    const sb_faces kinds[] = {{normal, 1 - 1e-9, 2}, {normal, 0, 1e-9}};
    const bool is_contacts = sb_length(sb_sub(contact->surface_normal, contact->normal)) < 1e-9;
    bool found = false;
    for (int i = 0; i <= is_contacts && !found; i++) {
        found = sb_oracle_find_face(it->oracle, &it->move->filter, around, sb_splat(0), kinds[i]) !=
                SB_NO_TRIANGLE;
    }
    return found && fabs(sb_length(normal) - 1) < 1e-9;
}

static bool is_true_contact(const audit *it, const sb_contact *contact) {
    if (fabs(sb_length(contact->normal) - 1) > 1e-9) {
        return false;
    }
    sb_vec3 point = sb_sub(sb_to_core_axes(it->world, contact->point), it->world->origin);
    sb_collider speck = {point, sb_splat(it->skin / 16), SB_SHAPE_BOX};
    return !it->move->contact_points ||
           (fabs(sb_dot(contact->normal, contact->point) - contact->distance) < it->skin &&
            sb_oracle_sweep(it->oracle, &it->move->filter, speck, sb_splat(0)) != SB_NO_TRIANGLE &&
            is_true_surface(it, point, contact));
}

static sb_breach check_contacts(const audit *it) {
    const sb_move_result *result = it->result;
    for (int i = 0; i < result->contact_count; i++) {
        if (!is_true_contact(it, &result->contacts[i])) {
            return SB_BREACH_FALSE_CONTACT;
        }
    }
    if (!has(it, SB_GROUNDED)) {
        return SB_BREACH_NONE;
    }
    if (result->ground >= result->contact_count) {
        return SB_BREACH_NOTHING_UNDERFOOT;
    }
    // A few skins from a slope is further than that above it.
    sb_vec3 normal = sb_to_core_axes(it->world, result->contacts[result->ground].normal);
    double skins = sb_min(SB_NEAR_SKINS * sb_sum(sb_abs(normal)) / fabs(normal.y), SB_PROBE_SKINS);
    return meets(it, it->end, NUDGE_SKINS, sb_vec(0, -skins * it->skin, 0))
               ? SB_BREACH_NONE
               : SB_BREACH_NOTHING_UNDERFOOT;
}

static sb_breach check_distance(const audit *it) {
    sb_vec3 moved = sb_sub(it->end, it->push);
    double slack = NUDGE_SKINS * it->skin;
    // A slide can turn a fall or a rise sideways.
    if (sb_length(sb_flat(moved)) > sb_length(sb_flat(it->delta)) + fabs(it->delta.y) + slack) {
        return SB_BREACH_CARRIED_TOO_FAR;
    }
    sb_vec3 lost = sb_sub(it->delta, moved);
    bool walks = it->move->mode == SB_MODE_WALK;
    bool is_free = it->result->contact_count == 0 && !has(it, SB_STEPPED_UP);
    bool keeps_run = walks && !has(it, SB_TOUCHED_WALL | SB_TOUCHED_CEILING) &&
                     it->result->contact_count < SB_MAX_CONTACTS;
    if (!has(it, SB_CUT_SHORT) && (is_free || keeps_run) &&
        sb_length(is_free ? lost : sb_flat(lost)) > slack) {
        return SB_BREACH_STOPPED_BY_NOTHING;
    }
    return SB_BREACH_NONE;
}

/// A round body that rests on an edge has its feet below the tread, and rises by that much with no
/// step. Tells whether its footprint starts over a floor at least `height` above its feet.
static bool starts_sunk_by(const audit *it, double height) {
    const sb_collider body = {sb_add(it->anchor, it->push), it->half, it->move->shape};
    const double span = sb_collider_bulge(&body) - height;
    if (span <= 0) {
        return false;
    }
    sb_collider plate =
        sb_collider_footprint(sb_collider_grown(body, NUDGE_SKINS * it->skin), span / 2);
    plate.centre.y += height + span / 2 - it->half.y;
    return sb_oracle_find_face(it->oracle, &it->move->filter, plate, sb_splat(0),
                               sb_floor_faces(it->move->max_slope)) != SB_NO_TRIANGLE;
}

static sb_breach check_walking(const audit *it) {
    if (it->move->mode != SB_MODE_WALK || has(it, SB_CUT_SHORT)) {
        return SB_BREACH_NONE;
    }
    double rise = it->end.y - it->push.y;
    double run = sb_length(sb_flat(it->delta));
    double steepest = tan((it->move->max_slope + 0.3) * (M_PI / 180));
    double allowed = sb_max(it->delta.y, 0) + run * steepest + it->lifted + NUDGE_SKINS * it->skin;
    if (rise > allowed && !starts_sunk_by(it, rise - allowed)) {
        return SB_BREACH_CLIMBS;
    }
    bool falls = it->delta.y < -sb_max(run, SB_PROBE_SKINS * it->skin);
    bool stays = sb_length(sb_sub(it->end, it->push)) < it->skin / 8;
    return falls && stays && !has(it, SB_GROUNDED) ? SB_BREACH_HANGS : SB_BREACH_NONE;
}

static sb_breach check_bouncing(const audit *it) {
    if (it->move->mode != SB_MODE_BOUNCE) {
        return SB_BREACH_NONE;
    }
    if (sb_length(it->result->velocity) > sb_length(it->move->velocity) * (1 + SB_STANDSTILL)) {
        return SB_BREACH_GAINS_SPEED;
    }
    return sb_length(sb_sub(it->end, it->push)) > sb_length(it->delta) + 2 * NUDGE_SKINS * it->skin
               ? SB_BREACH_CARRIED_TOO_FAR
               : SB_BREACH_NONE;
}

static void begin(audit *it, const sb_world *world, const sb_move *move) {
    it->world = world;
    it->move = move;
    it->skin = world->info.skin;
    it->half = sb_to_core_axes(world, move->half_extents);
    it->delta =
        sb_to_core_axes(world, move->dt > 0 ? sb_scale(move->velocity, move->dt) : move->delta);
    it->anchor = sb_sub(sb_to_core_axes(world, move->position), world->origin);
    it->anchor.y += sb_origin_lift(move->origin, it->half);
    it->push = sb_splat(0);
    it->on_route = SB_BREACH_NONE;
    it->lifted = 0;
    it->reached_count = 0;
    reach(it, sb_splat(0));
}

sb_breach sb_audit_leg(sb_move_function *mover, const sb_world *world, const sb_oracle *oracle,
                       const sb_move *move, sb_scratch *scratch, sb_move_result *result) {
    static sb_breach (*const CHECKS[])(const audit *) = {
        check_route, check_contacts, check_distance, check_walking, check_bouncing};
    audit it;
    it.oracle = oracle;
    it.result = result;
    begin(&it, world, move);
    const sb_trace trace = {on_event, &it};
    scratch->trace = &trace;
    sb_status status = mover(world, move, scratch, result);
    scratch->trace = NULL;
    if (status != SB_OK) {
        return SB_BREACH_REFUSED;
    }
    it.end = sb_to_core_axes(world, sb_sub(result->position, move->position));
    sb_breach breach = check_start(&it);
    for (size_t i = 0; i < sizeof CHECKS / sizeof *CHECKS && !breach && !has(&it, SB_STUCK); i++) {
        breach = CHECKS[i](&it);
    }
    return breach;
}

sb_breach sb_audit_ride_route(const sb_world *world, const sb_oracle *oracle, const sb_move *move,
                              const sb_move *still, sb_scratch *scratch, sb_ride *ride) {
    audit it;
    it.oracle = oracle;
    begin(&it, world, still);
    scratch->trace = &(sb_trace){on_event, &it};
    const sb_outcome outcome =
        sb_run_ride(world, move, scratch->work + scratch->work_budget, scratch, ride);
    scratch->trace = NULL;
    it.end = sb_to_core_axes(world, sb_sub(ride->position, move->position));
    return outcome != SB_ROW_DONE ? SB_BREACH_REFUSED
           : sb_is_zero(it.end)   ? SB_BREACH_NONE
                                  : check_route(&it);
}
