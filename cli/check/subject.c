#include "cli/check/subject.h"

#include "core/math/error.h"
#include "core/schema/field.h"
#include "verify/crowd/crowd.h"
#include "verify/crowd/triangles.h"

#include <stdlib.h>
#include <string.h>

sb_check_options sb_default_check_options(void) {
    return (sb_check_options){.load = sb_program_load_options(),
                              .threads =
                                  (size_t)sb_min((double)sb_usable_cores(), SB_MAX_CHECK_THREADS),
                              .seed = 1,
                              .moves = 500000,
                              .width = 2 * sb_crowd_half_extents.x,
                              .height = 2 * sb_crowd_half_extents.y,
                              .step_height = 0.45,
                              .max_slope = 50,
                              .jump_height = 1.25,
                              .speed = SB_CROWD_SPEED,
                              .pit_area = 100,
                              .max_spots = 1000000};
}

static void measure(sb_subject *subject) {
    const sb_check_options *options = subject->options;
    const sb_world_info *info = sb_world_describe(subject->world);
    subject->metre = info->units_per_metre;
    subject->width = options->width * subject->metre;
    subject->height = options->height * subject->metre;
    subject->bottom = sb_to_core_axes(subject->world, info->low).y;

    sb_vec3 size = {subject->width, subject->height, subject->width};
    subject->move = sb_default_move(subject->world);
    subject->move.half_extents = sb_to_world_axes(subject->world, sb_scale(size, 0.5));
    subject->move.shape = options->shape;
    subject->move.step_height = options->step_height * subject->metre;
    subject->move.max_slope = options->max_slope;
}

static sb_status admit_layer(void *context, const char *name, sb_error *error) {
    sb_subject *subject = context;
    const sb_world_info *info = sb_world_describe(subject->world);
    for (size_t i = 0; i < info->layer_count; i++) {
        if (strcmp(name, info->layer_names[i]) == 0) {
            subject->move.filter.ignored_layers &= ~(1U << i);
            return SB_OK;
        }
    }
    return sb_fail(error, SB_BAD_REQUEST,
                   "--mask lists \"%s\", which is not a layer; inspect lists those that there are",
                   name);
}

static sb_off_list empty_list(void) {
    return (sb_off_list){.items = sb_must_allocate(SB_MAX_OFF, sizeof(uint32_t)),
                         .capacity = SB_MAX_OFF};
}

static sb_status match_objects(const sb_world *world, const char *flag, sb_check_patterns patterns,
                               sb_off_list *objects, sb_error *error) {
    for (size_t i = 0; i < patterns.count; i++) {
        const char *pattern = patterns.list[i];
        objects->work = 0; // The limit is for each pattern.
        sb_off_outcome outcome =
            sb_off_add_name(objects, world, pattern, strlen(pattern), SB_MAX_OFF_WORK);
        if (outcome != SB_OFF_ADDED) {
            return sb_fail(error, SB_BAD_REQUEST, "%s lists \"%.95s\", %s", flag, pattern,
                           sb_off_reason(outcome));
        }
    }
    return SB_OK;
}

static sb_status resolve_names(sb_subject *subject, sb_error *error) {
    const sb_check_options *options = subject->options;
    sb_filter *filter = &subject->move.filter;
    sb_status status = SB_OK;
    if (options->mask) {
        filter->ignored_layers = UINT32_MAX;
        status = sb_each_item(options->mask, admit_layer, subject, error);
    }
    subject->off = empty_list();
    subject->exits = empty_list();
    if (status == SB_OK) {
        status = match_objects(subject->world, "--off", options->off, &subject->off, error);
    }
    if (status == SB_OK) {
        status = match_objects(subject->world, "--exit", options->exits, &subject->exits, error);
    }
    filter->off = subject->off.items;
    filter->off_count = subject->off.count;
    return status;
}

sb_status sb_subject_load(const char *path, const sb_check_options *options, sb_subject *subject,
                          sb_error *error) {
    *subject = (sb_subject){.name = path ? path : "playground", .options = options};
    sb_status status = sb_level_load(path, &options->load, &subject->world, &subject->level, error);
    if (status == SB_OK) {
        subject->mesh = sb_level_mesh(subject->level);
        measure(subject);
        // The kernel may refuse the shape.
        status = sb_move_fields.agree(&subject->move, subject->world, error)
                     ? resolve_names(subject, error)
                     : SB_BAD_REQUEST;
    }
    return status;
}

void sb_subject_free(sb_subject *subject) {
    sb_world_destroy(subject->world);
    sb_level_destroy(subject->level);
    free(subject->off.items);
    free(subject->exits.items);
}

bool sb_subject_is_in_exit(const sb_subject *subject, sb_vec3 feet, sb_scratch *scratch) {
    const sb_overlap row = {.position = sb_to_world_axes(subject->world, feet),
                            .half_extents = subject->move.half_extents,
                            .origin = SB_ORIGIN_FEET,
                            .filter = subject->move.filter,
                            .shape = subject->move.shape};
    sb_trigger_list triggers;
    if (subject->exits.count == 0 ||
        sb_world_overlap_triggers(subject->world, &row, scratch, &triggers) != SB_OK) {
        return false;
    }
    for (size_t i = 0; i < triggers.count; i++) {
        for (size_t j = 0; j < subject->exits.count; j++) {
            if (triggers.items[i].object == subject->exits.items[j]) {
                return true;
            }
        }
    }
    return false;
}

sb_triangle sb_subject_triangle(const sb_subject *subject, uint32_t index) {
    sb_triangle triangle = sb_numbered_triangle(subject->world, &subject->mesh, index);
    for (int i = 0; i < 3; i++) {
        triangle.corners[i] = sb_to_core_axes(subject->world, triangle.corners[i]);
    }
    return triangle;
}
