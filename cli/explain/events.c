// Prints a line for each event of a move's trace.
#include "cli/explain/explain.h"
#include "cli/explain/measure.h"
#include "cli/explain/phrase.h"
#include "common/command.h"
#include "core/mover/mover.h"
#include "core/world/world.h"

#include <stdio.h>

// The sine of a tenth of a degree. A face that leans less is upright, but for rounding.
#define LEAST_LEAN 0.00175

typedef void event_printer(const sb_traced_move *traced, const sb_recorded_event *event);

static sb_phrase length(const sb_traced_move *traced, double value) {
    return sb_say_length(traced->world, value);
}

static sb_phrase number(const sb_traced_move *traced, double value) {
    return sb_say_number(traced->world, value);
}

static sb_phrase vector(const sb_traced_move *traced, sb_vec3 value) {
    return sb_say_vector(traced->world, sb_to_world_axes(traced->world, value));
}

static const char *shape(const sb_traced_move *traced) {
    return sb_shape_name(traced->move->shape);
}

/// Where the body is after a shift, as a row's `position` would have it.
static sb_phrase place(const sb_traced_move *traced, const sb_recorded_event *event,
                       sb_vec3 shift) {
    sb_vec3 at = sb_add(sb_add(traced->world->origin, sb_event_centre(event)), shift);
    at.y -= sb_origin_lift(traced->move->origin, event->collider.half);
    return vector(traced, at);
}

static sb_phrase here(const sb_traced_move *traced, const sb_recorded_event *event) {
    return place(traced, event, sb_splat(0));
}

static sb_phrase object(const sb_traced_move *traced, const sb_sweep_hit *hit) {
    return sb_say_met(traced, sb_met_by(traced->world, hit->id));
}

static void print_plane(const sb_traced_move *traced, const char *verb, const sb_sweep_hit *hit) {
    sb_vec3 normal = sb_to_world_axes(traced->world, hit->normal);
    printf("%s %s: %s", verb, object(traced, hit).text,
           sb_say_plane(traced->world, normal, traced->move->max_slope).text);
}

static void print_begin(const sb_traced_move *traced, const sb_recorded_event *event) {
    if (traced->move->leg_count > 0) {
        printf("leg %zu of %u ", event->leg, (unsigned)traced->move->leg_count);
    } else if (traced->move->input_count > 0 && traced->move->mode != SB_MODE_BOUNCE) {
        const sb_input *input = &traced->move->inputs[event->leg - 1];
        printf("input %zu of %u, with wish %s", event->leg, (unsigned)traced->move->input_count,
               sb_say_vector(traced->world, input->wish).text);
        if (input->jump > 0) {
            printf(" and jump %s", number(traced, input->jump).text);
        }
        printf(", ");
    }
    printf("starts at %s, to move by %s", here(traced, event).text,
           vector(traced, event->motion).text);
}

static void print_sweep(const sb_traced_move *traced, const sb_recorded_event *event) {
    printf("  look by %s from %s", vector(traced, event->motion).text, here(traced, event).text);
    if (event->collider.half.y < traced->world->info.skin / 2) {
        printf(", with the sole alone");
    }
    if (event->hit.blocked && !event->hit.inside) {
        printf(": after %s it ", length(traced, sb_length(event->motion) * event->value).text);
        print_plane(traced, "hits", &event->hit);
    } else {
        printf(": %s", event->hit.blocked ? "no room to start" : "clear");
    }
}

static void print_travel(const sb_traced_move *traced, const sb_recorded_event *event) {
    sb_phrase end = place(traced, event, event->motion);
    if (sb_is_zero(event->swept)) {
        printf("moves by %s to %s", vector(traced, event->motion).text, end.text);
        return;
    }
    printf("sweep by %s: ", vector(traced, event->swept).text);
    if (event->hit.inside) {
        printf("no room to start");
    } else if (event->hit.blocked) {
        printf("at %s it ", end.text);
        print_plane(traced, "hits", &event->hit);
    } else {
        printf("clear, to %s", end.text);
    }
}

static void print_overlapped(const sb_traced_move *traced, const sb_recorded_event *event) {
    sb_overlapped overlapped = sb_measure_overlaps(traced, event);
    printf("inside %s", overlapped.count ? "" : "the level");
    for (size_t i = 0; i < overlapped.count; i++) {
        printf("%s%s", i ? " and " : "", sb_say_met(traced, overlapped.objects[i]).text);
    }
    printf("%s", overlapped.has_more ? " and more" : "");
}

static void print_pushed(const sb_traced_move *traced, const sb_recorded_event *event) {
    printf("pushed %s to %s: ", length(traced, event->value).text,
           place(traced, event, event->motion).text);
    print_overlapped(traced, event);
    printf(", and max_push is %s", number(traced, event->limit).text);
}

static void print_stuck(const sb_traced_move *traced, const sb_recorded_event *event) {
    printf("stuck: ");
    print_overlapped(traced, event);
    sb_vec3 shift;
    if (sb_measure_way_out(traced, event, &shift)) {
        printf("; there is room %s away, at %s,", length(traced, sb_length(shift)).text,
               place(traced, event, shift).text);
    } else {
        printf("; no room was found nearby,");
    }
    printf(" and max_push is %s", number(traced, event->limit).text);
}

static void print_ground(const sb_traced_move *traced, const sb_recorded_event *event) {
    print_plane(traced, "stands on", &event->hit);
}

static void print_held(const sb_traced_move *traced, const sb_recorded_event *event) {
    print_plane(traced, "is held up between steep faces, one of them", &event->hit);
}

static void print_kerb(const sb_traced_move *traced, const sb_recorded_event *event) {
    printf("%s counts as ground: it is the side of a step %s high, and step_height is %s",
           object(traced, &event->hit).text, length(traced, event->value).text,
           number(traced, event->limit).text);
}

static void print_stride(const sb_traced_move *traced, const sb_recorded_event *event) {
    printf("stride by %s from %s", vector(traced, event->motion).text, here(traced, event).text);
}

static void print_slide(const sb_traced_move *traced, const sb_recorded_event *event) {
    printf("slides along %s", object(traced, &event->hit).text);
}

static void print_step(const sb_traced_move *traced, const sb_recorded_event *event) {
    printf("steps up %s onto %s", length(traced, event->value).text,
           object(traced, &event->hit).text);
}

static void print_no_headroom(const sb_traced_move *traced, const sb_recorded_event *event,
                              double height) {
    sb_sweep_hit above = sb_measure_headroom(traced, event, height);
    printf("step refused: %s high, but ", length(traced, height).text);
    if (above.blocked && !above.inside && above.id == event->hit.id) {
        printf("the lifted %s still meets that face, whose top is not level", shape(traced));
    } else if (above.blocked && !above.inside) {
        printf("%s leaves no room for the %s on it", object(traced, &above).text, shape(traced));
    } else {
        printf("there is no room for the %s on it", shape(traced));
    }
}

static void print_too_high(const sb_traced_move *traced, const sb_recorded_event *event,
                           sb_ledge ledge) {
    double step_height = traced->move->step_height;
    double searched = SB_LEDGE_SEARCH_METRES * traced->world->info.units_per_metre;
    if (ledge.height > 0) {
        printf("step refused: %s high", length(traced, ledge.height).text);
    } else {
        printf("step refused: no top to stand on within %s",
               length(traced, ledge.gave_up ? event->limit : searched).text);
    }
    printf(", and step_height is %s", number(traced, step_height).text);
    if (event->limit < step_height) {
        printf(", less the %s that the %s is already up its side",
               length(traced, step_height - event->limit).text, shape(traced));
    }
}

static void print_refusal(const sb_traced_move *traced, const sb_recorded_event *event) {
    bool is_measured =
        event->kind == SB_EVENT_STEP_NO_HEADROOM && event->value >= traced->world->info.skin;
    sb_ledge ledge =
        is_measured ? (sb_ledge){event->value, false} : sb_measure_ledge(traced, event);
    double body_height = 2 * event->collider.half.y;
    bool is_within_reach = ledge.height > 0 && ledge.height <= body_height;
    double gap = is_within_reach ? 0 : sb_measure_gap(traced, event);
    if (is_measured || (ledge.height > 0 && ledge.height <= event->limit)) {
        print_no_headroom(traced, event, ledge.height);
    } else if (gap > 0 && event->hit.normal.y < -LEAST_LEAN) {
        printf("step refused: it leans over the %s", shape(traced));
    } else if (gap > 0) {
        printf("step refused: it hangs %s above the ground, and the %s is %s high",
               length(traced, gap).text, shape(traced), number(traced, body_height).text);
    } else {
        print_too_high(traced, event, ledge);
    }
}

static void print_no_ground(const sb_traced_move *traced, const sb_recorded_event *event) {
    printf("step refused: %s above the feet, but in the air; the ground is more than step_height, "
           "%s, below its top",
           length(traced, event->value).text, number(traced, event->limit).text);
}

static void print_snap(const sb_traced_move *traced, const sb_recorded_event *event) {
    printf("snaps down %s to %s; snap is %s", length(traced, event->value).text,
           here(traced, event).text, number(traced, event->limit).text);
}

static void print_lip(const sb_traced_move *traced, const sb_recorded_event *event) {
    printf("slips %s past a lip at %s, which is too small to hold it",
           length(traced, event->value).text, here(traced, event).text);
}

static void print_bounce(const sb_traced_move *traced, const sb_recorded_event *event) {
    printf("meets %s at %s a second, and ", object(traced, &event->hit).text,
           length(traced, event->value).text);
    if (event->limit > 0) {
        printf("bounces off at %s a second", length(traced, event->limit).text);
    } else {
        printf("does not bounce");
    }
    printf("; its velocity is now %s", vector(traced, event->motion).text);
}

static void print_carry(const sb_traced_move *traced, const sb_recorded_event *event) {
    printf("poses[%.0f] carries it by %s", event->value, vector(traced, event->motion).text);
}

static void print_shove(const sb_traced_move *traced, const sb_recorded_event *event) {
    printf("poses[%.0f] runs into it, and pushes it by %s", event->value,
           vector(traced, event->motion).text);
}

static void print_substep(const sb_traced_move *traced, const sb_recorded_event *event) {
    printf("at %s, %.0f%% into the tick", here(traced, event).text, 100 * event->limit);
}

static void print_crushed(const sb_traced_move *traced, const sb_recorded_event *event) {
    printf("crushed by poses[%.0f] at %s, %.0f%% into the tick", event->value,
           here(traced, event).text, 100 * event->limit);
}

static void print_retry(const sb_traced_move *traced, const sb_recorded_event *event) {
    printf("that stride is undone, and taken again %s long", length(traced, event->value).text);
}

static void print_repeats(const sb_traced_move *traced, const sb_recorded_event *event) {
    if (event->repeated_lines > 1) {
        printf("the last %zu lines repeat", event->repeated_lines);
    } else {
        printf("and so on");
    }
    printf(" for %zu more stride%s, to %s", event->repeats, event->repeats == 1 ? "" : "s",
           here(traced, event).text);
}

/// Each kind has an event_printer, or else words that its place follows.
static const struct {
    event_printer *print;
    const char *words;
} kinds[] = {
    [SB_EVENT_BEGIN] = {print_begin},
    [SB_EVENT_SWEEP] = {print_sweep},
    [SB_EVENT_TRAVEL] = {print_travel},
    [SB_EVENT_PUSHED] = {print_pushed},
    [SB_EVENT_STUCK] = {print_stuck},
    [SB_EVENT_NO_ROOM_FOR_SKIN] = {.words = "fits, but with no room for its skin,"},
    [SB_EVENT_GROUND] = {print_ground},
    [SB_EVENT_HELD] = {print_held},
    [SB_EVENT_KERB] = {print_kerb},
    [SB_EVENT_STRIDE] = {print_stride},
    [SB_EVENT_SLIDE] = {print_slide},
    [SB_EVENT_STEP] = {print_step},
    [SB_EVENT_STEP_TOO_HIGH] = {print_refusal},
    [SB_EVENT_STEP_NO_HEADROOM] = {print_refusal},
    [SB_EVENT_STEP_NO_GROUND] = {print_no_ground},
    [SB_EVENT_SNAP] = {print_snap},
    [SB_EVENT_RETRY] = {print_retry},
    [SB_EVENT_LIP] = {print_lip},
    [SB_EVENT_BOUNCE] = {print_bounce},
    [SB_EVENT_RIDE] = {.words = "rides with the poses that move near it, starting"},
    [SB_EVENT_CARRY] = {print_carry},
    [SB_EVENT_SHOVE] = {print_shove},
    [SB_EVENT_SUBSTEP] = {print_substep},
    [SB_EVENT_CRUSHED] = {print_crushed},
    [SB_EVENT_TAKE_OFF] = {.words = "leaves the ground"},
    [SB_EVENT_CUT_SHORT] = {.words = "cut short: it has used up the work that one move may take,"},
};

_Static_assert(SB_COUNT(kinds) == SB_EVENT_KIND_COUNT, "every event can be printed");

void sb_explain_trace(sb_traced_move traced, const sb_move_trace *trace) {
    sb_move move = *traced.move;
    traced.move = &move;
    for (size_t i = 0; i < trace->events.size / sizeof(sb_recorded_event); i++) {
        const sb_recorded_event *event = (const sb_recorded_event *)trace->events.data + i;
        move.filter.dynamics = &event->dynamics;
        if (trace->left_out > 0 && i == trace->gap_at) {
            printf("  ... %zu lines are left out ...\n", trace->left_out);
        }
        fputs(event->kind == SB_EVENT_BEGIN || event->kind == SB_EVENT_RIDE ? "" : "  ", stdout);
        event_printer *print = event->repeats ? print_repeats : kinds[event->kind].print;
        if (print) {
            print(&traced, event);
        } else {
            printf("%s at %s", kinds[event->kind].words, here(&traced, event).text);
        }
        putchar('\n');
    }
}
