// Prints what comes before and after a replayed move's trace.
#include "cli/explain/explain.h"
#include "cli/explain/phrase.h"
#include "common/command.h"
#include "common/json.h"
#include "protocol/text.h"

#include <stdio.h>
#include <string.h>

static sb_printable printable(const char *text) {
    return sb_text_printable(sb_text_of(text));
}

static void print_mismatches(const sb_world_info *info, const json_t *call) {
    const char *hash = sb_json_string(call, "hash");
    const char *name = sb_json_string(call, "world");
    const json_t *version = json_object_get(call, "movement_version");
    if (hash && strcmp(hash, info->hash) != 0) {
        printf("warning: the row's hash is %s", printable(hash).text);
        if (name) {
            printf(" (world \"%s\")", printable(name).text);
        }
        printf(", but this level's is %s. The level or its settings differ, and so may the move.\n",
               info->hash);
    }
    if (json_is_number(version) && json_number_value(version) != SB_MOVEMENT_VERSION) {
        printf("warning: the row's movement_version is %g, but this program's is %d, so the move "
               "may differ.\n",
               json_number_value(version), SB_MOVEMENT_VERSION);
    }
    const json_t *lacks = json_object_get(call, "lacks");
    for (size_t i = 0; i < json_array_size(lacks); i++) {
        const char *what = json_string_value(json_array_get(lacks, i));
        printf("warning: the log left out %s, so the move may differ. Replay the whole call.\n",
               printable(what ? what : "something").text);
    }
}

void sb_explain_heading(const char *level, const sb_world *world, const sb_row_input *input,
                        size_t row) {
    const sb_world_info *info = sb_world_describe(world);
    printf("%s: hash %s, %c up, movement version %d\n", printable(level).text, info->hash,
           "xyz"[info->up], SB_MOVEMENT_VERSION);
    print_mismatches(info, input->call);
    if (input->row_count > 1) {
        printf("This is row %zu of rows 0 to %zu; --row picks another.\n", row,
               input->row_count - 1);
    }
}

static void print_body(const sb_world *world, const sb_move *move, const sb_move_result *result) {
    static const char *const verbs[] = {
        [SB_MODE_WALK] = "walks", [SB_MODE_FLY] = "flies", [SB_MODE_BOUNCE] = "bounces"};
    const char *name = sb_shape_name(move->shape);
    printf("%s %s of half extents %s %s. Places are those of its %s.\n",
           move->shape == SB_SHAPE_ELLIPSOID ? "An" : "A", name,
           sb_say_vector(world, move->half_extents).text, verbs[move->mode],
           move->origin == SB_ORIGIN_FEET ? "feet" : "centre");
    if (move->resize.x > 0) {
        sb_phrase refusal = sb_say("refused: the %s would not fit", name);
        printf("resize to %s %s\n", sb_say_vector(world, move->resize).text,
               result->flags & SB_RESIZED ? "granted" : refusal.text);
    }
}

static void print_ending(const sb_traced_move *traced, const sb_move_result *result) {
    const sb_world *world = traced->world;
    printf("ends at %s, %s%s\n", sb_say_vector(world, result->position).text,
           result->flags & SB_GROUNDED  ? "grounded"
           : result->flags & SB_CRUSHED ? "crushed"
           : result->flags & SB_STUCK   ? "stuck"
                                        : "in the air",
           result->flags & SB_CUT_SHORT ? ", cut short" : "");
    for (size_t i = 0; i < result->contact_count; i++) {
        const sb_contact *contact = &result->contacts[i];
        printf("  %s %s: %s\n",
               (result->flags & SB_GROUNDED) && i == result->ground ? "ground " : "contact",
               sb_say_met(traced, (sb_met){contact->triangle, contact->other}).text,
               sb_say_plane(world, contact->normal, traced->move->max_slope).text);
    }
    for (size_t i = 0; i < result->trigger_count; i++) {
        const sb_trigger *trigger = &result->triggers[i];
        printf("  trigger \"%s\": %s\n",
               printable(sb_world_object_name(world, trigger->object)).text,
               trigger->inside ? "inside" : "crossed or left");
    }
}

void sb_explain_replay(const sb_replay *replay) {
    const sb_move *move = &replay->row.move;
    print_body(replay->world, move, &replay->result.move);
    putchar('\n');
    const sb_section *section = &replay->call.own;
    const sb_traced_move traced = {replay->world, move, replay->workspace.scratch,
                                   section->dynamics.fields.bodies, section->colliding.moves};
    sb_explain_trace(traced, &replay->trace);
    print_ending(&traced, &replay->result.move);
    fputs("\nresult: ", stdout);
    sb_json_print(replay->reply, JSON_COMPACT, stdout);
}
