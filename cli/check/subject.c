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

static sb_status set_filter(sb_subject *subject, sb_error *error) {
    const sb_check_options *options = subject->options;
    sb_filter *filter = &subject->move.filter;
    sb_status status = SB_OK;
    if (options->mask) {
        filter->ignored_layers = UINT32_MAX;
        status = sb_each_item(options->mask, admit_layer, subject, error);
    }
    filter->off = subject->off = sb_must_allocate(SB_MAX_OFF, sizeof *subject->off);
    for (size_t i = 0; i < options->off_count && status == SB_OK; i++) {
        status = sb_world_match_objects(subject->world, options->off[i], subject->off, SB_MAX_OFF,
                                        &filter->off_count, error);
    }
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
                     ? set_filter(subject, error)
                     : SB_BAD_REQUEST;
    }
    return status;
}

void sb_subject_free(sb_subject *subject) {
    sb_world_destroy(subject->world);
    sb_level_destroy(subject->level);
    free(subject->off);
}

sb_triangle sb_subject_triangle(const sb_subject *subject, uint32_t index) {
    sb_triangle triangle = sb_numbered_triangle(subject->world, &subject->mesh, index);
    for (int i = 0; i < 3; i++) {
        triangle.corners[i] = sb_to_core_axes(subject->world, triangle.corners[i]);
    }
    return triangle;
}
