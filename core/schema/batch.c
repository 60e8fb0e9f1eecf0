#include "core/schema/batch.h"

#include "core/world/world.h"

#include <string.h>

#define OBSTACLE_TYPES                                                                             \
    (SB_BIT(SB_OUTPUT_INDEX) | SB_BIT(SB_OUTPUT_OBJECT) | SB_BIT(SB_OUTPUT_MATERIAL) |             \
     SB_BIT(SB_OUTPUT_REF))

void sb_batch_start(sb_batch *batch, const sb_world *world, const sb_method *method) {
    memset(batch, 0, sizeof *batch);
    batch->world = world;
    batch->method = method;
    batch->units_per_metre = sb_world_describe(world)->units_per_metre;
    sb_fields_preset(method->fields, &batch->shared, batch->units_per_metre);
}

// Triggers are a default only for moves, in a world that has some.
static void want_defaults(sb_batch *batch, sb_form form) {
    const sb_item_list *idle = batch->world->volumes.count > 0 && sb_batch_has_moves(batch)
                                   ? NULL
                                   : &sb_item_lists[SB_TRIGGER_LIST];
    sb_set defaults = 0;
    sb_set conditional = 0;
    sb_set followed_fields = 0;
    for (size_t i = 0; i < batch->method->output_count; i++) {
        const sb_output *output = &batch->method->outputs[i];
        if ((output->default_in & form) && !(output->beside & ~batch->beside) &&
            !(idle && output->list == idle)) {
            defaults |= SB_BIT(i);
            conditional |= output->follows ? SB_BIT(i) : 0;
            followed_fields |= output->follows;
        }
    }
    batch->outputs |= defaults & ~conditional;
    batch->conditional = conditional;
    batch->followed_fields = followed_fields;
}

// In rows the ground is a contact, and has the usual parts unless some are named.
static void sort_outputs(sb_batch *batch, sb_form form) {
    const sb_method *method = batch->method;
    sb_set types = 0;
    for (sb_set rest = batch->outputs | batch->conditional; rest;) {
        size_t index = sb_set_take(&rest);
        const sb_output *output = &method->outputs[index];
        types |= SB_BIT(output->type);
        if (output->list) {
            batch->parts[output->list - sb_item_lists] |= SB_BIT(index);
        }
    }
    for (size_t i = 0; i < SB_LIST_COUNT; i++) {
        batch->all_parts |= batch->parts[i];
    }
    batch->has_names = types & SB_NAME_TYPES;
    batch->may_be_void = batch->beside || (types & SB_BIT(SB_OUTPUT_REF));
    batch->wants_triggers = batch->parts[SB_TRIGGER_LIST] || (types & SB_BIT(SB_OUTPUT_COUNT));
    batch->wants_obstacle = method->fields == &sb_overlap_fields && (types & OBSTACLE_TYPES);
    bool has_ground = types & SB_BIT(SB_OUTPUT_GROUND);
    if (form == SB_AS_ROWS && has_ground && !batch->parts[SB_CONTACT_LIST]) {
        batch->parts[SB_CONTACT_LIST] =
            sb_method_usual_parts(method, &sb_item_lists[SB_CONTACT_LIST], batch->beside);
    }
}

void sb_batch_want(sb_batch *batch, sb_form form, sb_set listed, bool defaults, sb_set given) {
    const sb_method *method = batch->method;
    batch->outputs = listed;
    if (defaults) {
        want_defaults(batch, form);
    }
    if (form == SB_AS_COLUMNS) {
        batch->outputs = sb_batch_outputs(batch, given);
        batch->conditional = 0;
    }
    sort_outputs(batch, form);
    for (size_t i = 0; form == SB_AS_COLUMNS && i < SB_LIST_COUNT; i++) {
        batch->outputs |= batch->parts[i] ? sb_method_counter(method, &sb_item_lists[i]) : 0;
    }
    if (method->want) {
        method->want(&batch->shared, batch->outputs | batch->parts[SB_CONTACT_LIST]);
    }
}

sb_outcome sb_batch_run_query(const sb_batch *batch, const sb_row *row,
                              const sb_ray_prepass *prepass, sb_scratch *scratch,
                              sb_result *result) {
    const sb_world *world = batch->world;
    sb_ray_prepass own;
    if (!prepass && batch->method->ask_ray) {
        batch->method->ask_ray(world, row, &own);
        sb_scene_ray_prepass(world, &own, 1);
        prepass = &own;
    }
    sb_outcome outcome = batch->method->run(world, row, prepass, scratch, result);
    if (outcome == SB_ROW_DONE && batch->wants_obstacle) {
        outcome = sb_run_obstacle(world, &row->overlap, result->hit.hit, scratch, &result->hit);
    }
    if (outcome == SB_ROW_DONE && batch->wants_triggers) {
        outcome = batch->method->fields == &sb_overlap_fields
                      ? sb_run_overlap_triggers(world, &row->overlap, scratch, &result->move)
                      : sb_run_ray_triggers(world, &row->ray, &result->hit, scratch, &result->move);
        result->facts |= result->move.flags;
    }
    return outcome;
}

sb_set sb_batch_merge(const sb_batch *batch, sb_set own, sb_row *row) {
    const sb_fields *fields = batch->method->fields;
    sb_set overruled = 0;
    for (sb_set rest = own; rest;) {
        overruled |= fields->list[sb_set_take(&rest)].rivals;
    }
    overruled &= batch->shared_fields & ~own;
    for (sb_set rest = overruled; rest;) {
        sb_field_reset(&fields->list[sb_set_take(&rest)], row, batch->units_per_metre);
    }
    return own | (batch->shared_fields & ~overruled);
}
