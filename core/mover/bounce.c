// The mode `bounce`: a body flies from one impact to the next, and each takes an impulse from its
// velocity, by a coefficient of restitution and Coulomb's law of friction.
#include "core/mover/mover.h"

#include "core/mover/slide.h"

// After this many impacts with no progress the body is wedged, and stops bouncing. It takes as many
// to come back out of a wedge of 3 degrees.
#define MAX_IMPACTS_IN_PLACE 64

// A longer `dt` is no tick of a game loop, so the velocity holds no tick's worth of gravity.
#define LONGEST_TICK_SECONDS 0.25

// A body that leaves the ground at less of an angle is sliding along it, over a seam.
#define GRAZING_SINE (1.0 / 512)

// A rebound that is this small beside the error of the tick is none.
#define LEAST_HOP (1.0 / 8)

typedef struct impact {
    sb_vec3 normal;
    double speed;
} impact;

typedef struct bouncer {
    sb_mover *mover;
    const sb_move *rules;
    double left;    ///< The share of the tick that is still to go.
    sb_slide slide; ///< The planes that it has met without a bounce, since its last real progress.
    sb_vec3 before_slide; ///< Its velocity as it met the first of them.
    int impacts_in_place;
    int impact_count;
    impact hardest[SB_MAX_CONTACTS]; ///< For each of the last normals met.
} bouncer;

/// The speed with which the body leaves a surface that it meets at `speed`.
///
/// A game adds a tick's gravity at once, so its velocity is that of the middle of the tick. Early
/// in the tick it overstates a fall and understates the rise, which would feed a lively ball for
/// ever. So a rebound is held to where its energy, as it would be at the impact itself, still goes
/// down.
static double rebound(const bouncer *ball, sb_vec3 normal, double speed) {
    const sb_move *rules = ball->rules;
    if (speed < rules->min_bounce || ball->impacts_in_place > MAX_IMPACTS_IN_PLACE) {
        return 0;
    }
    const double kept = rules->restitution * speed;
    const double error = rules->gravity * normal.y * rules->dt * (ball->left - 0.5);
    if (rules->restitution == 1 || rules->dt > LONGEST_TICK_SECONDS || error <= 0) {
        return kept;
    }
    const double energy = sb_max(speed * (speed - 2 * error), 0) * (1 + rules->restitution) / 2;
    const double most = sqrt(error * error + energy) - error;
    return most > LEAST_HOP * error ? sb_min(kept, most) : 0;
}

/// Friction takes its share of the impulse from a velocity along the surface, and never turns it.
static sb_vec3 rubbed(const bouncer *ball, sb_vec3 along, double impulse) {
    const double speed = sb_length(along);
    const double lost = ball->rules->friction * impulse;
    return speed > lost ? sb_scale(along, 1 - lost / speed) : sb_splat(0);
}

static sb_vec3 bounce_off(bouncer *ball, sb_vec3 normal, double in, double out) {
    const sb_vec3 along = sb_along(ball->mover->velocity, normal, in);
    ball->slide.count = 0;
    return sb_along(rubbed(ball, along, in + out), normal, out);
}

/// With no bounce the planes act together. In turn, they would make a tremble of each tick's
/// gravity.
static sb_vec3 slide_along(bouncer *ball, sb_vec3 normal) {
    if (ball->slide.count == 0) {
        ball->before_slide = ball->mover->velocity;
    }
    const sb_vec3 velocity = ball->before_slide;
    if (!sb_slide_add(&ball->slide, normal)) {
        return sb_splat(0);
    }
    const sb_vec3 along = sb_slide_freely(&ball->slide, velocity);
    return rubbed(ball, along, sb_length(sb_sub(velocity, along)));
}

static impact *impact_on(bouncer *ball, sb_vec3 normal) {
    for (int i = 0; i < ball->impact_count && i < SB_MAX_CONTACTS; i++) {
        if (sb_dot(ball->hardest[i].normal, normal) >= SB_SAME_NORMAL) {
            return &ball->hardest[i];
        }
    }
    return NULL;
}

static void remember(bouncer *ball, impact met) {
    impact *known = impact_on(ball, met.normal);
    if (known) {
        known->speed = sb_max(known->speed, met.speed);
    } else {
        ball->hardest[ball->impact_count++ % SB_MAX_CONTACTS] = met;
    }
}

static void collide(bouncer *ball, const sb_sweep_hit *hit) {
    sb_mover *mover = ball->mover;
    const double in = sb_max(-sb_dot(hit->normal, mover->velocity), 0);
    const double out = rebound(ball, hit->normal, in);
    mover->velocity =
        out > 0 ? bounce_off(ball, hit->normal, in, out) : slide_along(ball, hit->normal);
    ball->impacts_in_place++;
    remember(ball, (impact){hit->normal, in});
    sb_mover_add_contact(mover, hit);
    SB_TRACE(&mover->scene, .kind = SB_EVENT_BOUNCE, .collider = sb_mover_at(mover, mover->at),
             .motion = mover->velocity, .hit = hit, .value = in, .limit = out);
}

static sb_vec3 motion_left(const bouncer *ball) {
    return sb_scale(ball->mover->velocity, ball->rules->dt * ball->left);
}

/// Goes as far as the next impact and deals with it. Returns false once the tick is over.
static bool advance(bouncer *ball) {
    sb_mover *mover = ball->mover;
    const sb_vec3 motion = motion_left(ball);
    if (sb_is_zero(motion)) {
        return false;
    }
    const sb_sweep_hit hit = sb_mover_sweep(mover, sb_mover_at(mover, mover->at), motion);
    sb_travel(mover, &mover->at, sb_scale(motion, hit.fraction));
    if (!hit.blocked || hit.inside) {
        return false;
    }
    ball->left *= 1 - hit.fraction;
    mover->left *= 1 - hit.fraction;
    const bool progressed =
        sb_largest(sb_abs(motion)) * hit.fraction > sb_skins(mover, SB_PROGRESS_SKINS);
    if (progressed) {
        ball->slide.count = ball->impacts_in_place = 0;
    }
    collide(ball, &hit);
    if (progressed) {
        sb_mover_gather(mover, mover->at, motion_left(ball));
    }
    return true;
}

/// A body that has bounced off the ground is not on it, however near it still is.
static void look_underfoot(sb_mover *mover) {
    sb_footing footing;
    if (sb_find_ground(mover, mover->at, 0, &footing) == SB_BELOW_GROUND &&
        sb_dot(footing.normal, mover->velocity) <= GRAZING_SINE * sb_length(mover->velocity)) {
        mover->left = 0;
        sb_mover_stand(mover, &footing);
        SB_TRACE(&mover->scene, .kind = SB_EVENT_GROUND, .collider = sb_mover_at(mover, mover->at),
                 .hit = &footing.supports[footing.count - 1]);
    }
}

static void fly(bouncer *ball) {
    sb_mover *mover = ball->mover;
    if (!sb_mover_start(mover, false, ball->rules->max_push)) {
        mover->velocity = sb_splat(0);
        return;
    }
    while (!sb_out_of_work(mover) && advance(ball)) {
    }
    sb_mover_check_budget(mover);
    look_underfoot(mover);
}

void sb_bounce(sb_mover *mover, const sb_move *move, const sb_prepass *prepass,
               sb_move_result *result) {
    bouncer ball = {.mover = mover, .rules = move, .left = 1};
    const sb_vec3 asked = mover->velocity;
    fly(&ball);
    sb_mover_report(mover, move, asked, sb_size(prepass->motion), result);
    for (int i = 0; i < mover->contacts.count; i++) {
        const impact *met = impact_on(&ball, mover->contacts.hits[i].normal);
        result->contacts[i].speed = met ? met->speed : 0;
    }
}
