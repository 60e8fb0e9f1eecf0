#include "cli/check/walk.h"

#include "verify/crowd/crowd.h"

// Tiles

// Keeps cells from getting thin without end when the character cannot step.
#define LEAST_CELL_HEIGHT_WIDTHS 0.25

// Puts the keys of each size of tile far above the heights of all cells.
#define KEY_HEIGHT_PER_DOUBLING ((int64_t)1 << 48)

sb_grid_cell sb_cell_underfoot(const sb_subject *subject, sb_vec3 feet) {
    double height = sb_max(subject->move.step_height, LEAST_CELL_HEIGHT_WIDTHS * subject->width);
    return sb_cell_at(feet, subject->width, sb_min(height, subject->height));
}

static sb_grid_cell key_of(sb_grid_cell cell, int doublings) {
    return (sb_grid_cell){(int64_t)floor(ldexp((double)cell.x, -doublings)),
                          cell.y + doublings * KEY_HEIGHT_PER_DOUBLING,
                          (int64_t)floor(ldexp((double)cell.z, -doublings))};
}

sb_box sb_tile_square(const sb_subject *subject, sb_vec3 feet, int doublings) {
    sb_grid_cell key = key_of(sb_cell_underfoot(subject, feet), doublings);
    double side = ldexp(subject->width, doublings);
    double middle = (side - subject->width) / 2;
    return (sb_box){{(double)key.x * side + middle, feet.y, (double)key.z * side + middle},
                    {side / 2, 0, side / 2}};
}

static bool is_flat(const sb_subject *subject, const sb_triangle *ground) {
    const sb_vec3 *corners = ground->corners;
    return fabs(corners[1].y - corners[0].y) + fabs(corners[2].y - corners[0].y) <
           subject->world->info.skin;
}

static bool covers(const sb_triangle *ground, sb_box square) {
    sb_vec3 up = {0, sb_upward_part(ground), 0};
    for (int i = 0; i < 3; i++) {
        sb_vec3 from = ground->corners[i];
        sb_vec3 inward = sb_cross(up, sb_sub(ground->corners[(i + 1) % 3], from));
        if (sb_dot(inward, sb_sub(square.centre, from)) <= sb_box_reach(square.half, inward)) {
            return false;
        }
    }
    return true;
}

// `sb_world_overlap` refuses a box that is too large, and that limits the size of a tile.
static bool is_empty(const sb_subject *subject, sb_box square, sb_scratch *scratch) {
    sb_vec3 half = sb_add(square.half, sb_vec(subject->width, subject->height / 2, subject->width));
    square.centre.y += subject->world->info.skin;
    sb_overlap room = {sb_to_world_axes(subject->world, square.centre),
                       sb_to_world_axes(subject->world, half), SB_ORIGIN_FEET,
                       subject->move.filter};
    bool is_blocked = true;
    return sb_world_overlap(subject->world, &room, scratch, &is_blocked) == SB_OK && !is_blocked;
}

sb_tile sb_tile_at(const sb_subject *subject, sb_vec3 feet, uint32_t triangle,
                   sb_scratch *scratch) {
    sb_triangle ground = sb_subject_triangle(subject, triangle);
    uint8_t doublings = 0;
    for (; is_flat(subject, &ground); doublings++) {
        sb_box square = sb_tile_square(subject, feet, doublings + 1);
        if (!covers(&ground, square) || !is_empty(subject, square, scratch)) {
            break;
        }
    }
    return (sb_tile){key_of(sb_cell_underfoot(subject, feet), doublings), doublings};
}

double sb_tile_area(const sb_subject *subject, int doublings) {
    return ldexp(subject->options->width * subject->options->width, 2 * doublings);
}

/// Goes along `way` to just inside the edge of a tile that is larger than a cell.
static sb_vec3 cross_tile(const sb_subject *subject, sb_vec3 feet, int doublings, sb_vec3 way) {
    if (doublings == 0) {
        return feet;
    }
    sb_box square = sb_tile_square(subject, feet, doublings);
    double reach = square.half.x - subject->world->info.skin;
    return sb_along(square.centre, way, reach / sb_largest(sb_abs(way)));
}

// Walks

// A pace is half a cell, so that a gap much wider than the character is not stepped over. Three
// cross a cell from corner to corner.
#define PACE_WIDTHS 0.5
#define MAX_PACES 3

// A coarse tick suffices in the air, since each is a sweep between two points of the true arc.
#define TICK_SECONDS (1.0 / 16)
// A minute: longer than a fall of 10 km, and short of the longest move that the mover takes.
#define MAX_AIR_TICKS 960

typedef struct walker {
    const sb_subject *subject;
    sb_scratch *scratch;
    sb_test_walk walk;
    bool is_stuck;
} walker;

static double seconds_to_apex(const sb_subject *subject) {
    return sqrt(2 * subject->options->jump_height / SB_CROWD_GRAVITY);
}

double sb_leap_length(const sb_subject *subject) {
    return 2 * seconds_to_apex(subject) * subject->options->speed * subject->metre;
}

static sb_walk_end ending_of(const walker *it, unsigned flags) {
    if (flags & SB_GROUNDED) {
        return SB_ENDS_STANDING;
    }
    return it->walk.feet.y + it->subject->height < it->subject->bottom ? SB_ENDS_FALLEN
                                                                       : SB_ENDS_NOWHERE;
}

// Returns the upward speed that is left.
static double advance(walker *it, sb_vec3 velocity, double seconds) {
    const sb_world *world = it->subject->world;
    sb_move move = it->subject->move;
    move.origin = SB_ORIGIN_FEET;
    move.contact_points = false;
    move.position = sb_to_world_axes(world, it->walk.feet);
    move.velocity = sb_to_world_axes(world, velocity);
    move.dt = seconds;
    sb_move_result result;
    sb_world_move(world, &move, it->scratch, &result);

    it->is_stuck = result.flags & (SB_STUCK | SB_INVALID);
    it->walk.feet = sb_to_core_axes(world, result.position);
    it->walk.ending = ending_of(it, result.flags);
    it->walk.was_hindered |= (result.flags & (SB_TOUCHED_WALL | SB_TOUCHED_CEILING)) != 0;
    if (it->walk.ending == SB_ENDS_STANDING) {
        it->walk.triangle = result.contacts[result.ground].triangle;
    }
    return sb_to_core_axes(world, result.velocity).y;
}

// Flies with the velocity `run` until it is `range` from where it left, and then straight down.
static void fly(walker *it, sb_vec3 run, double range, double apex_seconds) {
    // One tick ends at the very top of the jump, which decides what can be climbed.
    double ticks_up = ceil(apex_seconds / TICK_SECONDS);
    double gravity = SB_CROWD_GRAVITY * it->subject->metre;
    double rise = gravity * apex_seconds;
    sb_vec3 start = it->walk.feet;
    it->walk.ending = SB_ENDS_NOWHERE;
    for (int tick = 0; tick < MAX_AIR_TICKS && !it->walk.ending && !it->is_stuck; tick++) {
        double seconds = tick < ticks_up ? apex_seconds / ticks_up : TICK_SECONDS;
        double half_loss = gravity * seconds / 2;
        if (sb_length(sb_flat(sb_sub(it->walk.feet, start))) >= range) {
            run = sb_splat(0);
        }
        rise = advance(it, sb_vec(run.x, rise - half_loss, run.z), seconds) - half_loss;
    }
}

static void go_on_foot(walker *it, sb_vec3 way) {
    const sb_subject *subject = it->subject;
    sb_grid_cell start = sb_cell_underfoot(subject, it->walk.feet);
    for (int pace = 0; pace < MAX_PACES; pace++) {
        advance(it, sb_scale(way, PACE_WIDTHS * subject->width), 1);
        if (it->walk.ending != SB_ENDS_STANDING) {
            it->walk.was_hindered = true;
            fly(it, sb_splat(0), 0, 0);
            return;
        }
        sb_grid_cell here = sb_cell_underfoot(subject, it->walk.feet);
        if (here.x != start.x || here.z != start.z) {
            return;
        }
    }
}

static sb_test_walk finish(walker *it) {
    if (it->walk.ending == SB_ENDS_STANDING) {
        it->walk.tile = sb_tile_at(it->subject, it->walk.feet, it->walk.triangle, it->scratch);
    }
    return it->walk;
}

sb_test_walk sb_walk_drop(const sb_subject *subject, sb_vec3 feet, sb_scratch *scratch) {
    walker it = {.subject = subject, .scratch = scratch, .walk.feet = feet};
    fly(&it, sb_splat(0), 0, 0);
    return finish(&it);
}

sb_test_walk sb_walk_try(const sb_subject *subject, sb_vec3 feet, int doublings, sb_gait gait,
                         double heading, sb_scratch *scratch) {
    sb_vec3 way = {cos(2 * M_PI * heading), 0, sin(2 * M_PI * heading)};
    walker it = {.subject = subject,
                 .scratch = scratch,
                 .walk.feet = cross_tile(subject, feet, doublings, way)};
    if (gait == SB_GAIT_ON_FOOT) {
        go_on_foot(&it, way);
    } else {
        fly(&it, sb_scale(way, subject->options->speed * subject->metre),
            gait == SB_GAIT_HOP ? subject->width : INFINITY, seconds_to_apex(subject));
    }
    return finish(&it);
}
