// Runs one row of any method, and looks up the methods' outputs.
#include "core/collide/scratch.h"
#include "core/schema/method.h"

int sb_movement_version(void) {
    return SB_MOVEMENT_VERSION;
}

static void note_failure(const sb_move *move, unsigned flags, sb_scratch *scratch) {
    scratch->failures.stuck += (flags & SB_STUCK) != 0;
    scratch->failures.cut_short += (flags & SB_CUT_SHORT) != 0;
    if (scratch->failure_hook) {
        scratch->failure_hook->on_failure(scratch->failure_hook->context, move, flags);
    }
}

void sb_finish_move_row(const sb_row *row, sb_scratch *scratch, sb_result *result) {
    result->facts = result->move.flags | (row->move.dt > 0 ? SB_HAS_VELOCITY : 0U);
    if (result->facts & (SB_STUCK | SB_CUT_SHORT)) {
        note_failure(&row->move, result->facts, scratch);
    }
}

sb_outcome sb_run_move_row(const sb_world *world, const sb_row *row, const sb_prepass *prepass,
                           sb_scratch *scratch, sb_result *result) {
    sb_outcome outcome = sb_run_move(world, &row->move, prepass, scratch, &result->move);
    if (outcome == SB_ROW_DONE) {
        sb_finish_move_row(row, scratch, result);
    }
    return outcome;
}

static sb_outcome run_move(const sb_world *world, const sb_row *row, const sb_ray_prepass *prepass,
                           sb_scratch *scratch, sb_result *result) {
    (void)prepass;
    return sb_run_move_row(world, row, NULL, scratch, result);
}

#include "core/schema/generated/methods.h"

const sb_method *sb_method_at(size_t index) {
    return index < SB_COUNT(methods) ? &methods[index] : NULL;
}

sb_set sb_method_usual_parts(const sb_method *method, const sb_item_list *list, sb_set beside) {
    sb_set set = 0;
    for (size_t i = 0; i < method->output_count; i++) {
        const sb_output *output = &method->outputs[i];
        set |= output->list == list && output->default_in && !(output->beside & ~beside) ? SB_BIT(i)
                                                                                         : 0;
    }
    return set;
}

sb_set sb_method_counter(const sb_method *method, const sb_item_list *list) {
    for (size_t i = 0; i < method->output_count; i++) {
        const sb_output *output = &method->outputs[i];
        if (output->type == SB_OUTPUT_COUNT && output->offset == list->count_offset) {
            return SB_BIT(i);
        }
    }
    return 0;
}

const char *sb_output_name(const sb_output *output, const sb_world *world, const void *value) {
    uint32_t number = *(const uint32_t *)value;
    if (output->type == SB_OUTPUT_NAME) {
        return sb_world_object_name(world, number);
    }
    if (number == SB_NO_TRIANGLE) {
        return "";
    }
    sb_surface surface = sb_world_surface(world, number);
    return output->type == SB_OUTPUT_OBJECT ? surface.object : surface.material;
}
