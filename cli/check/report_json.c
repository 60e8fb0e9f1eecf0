#include "cli/check/report.h"
#include "common/json.h"

// Jansson writes 17 digits, which is every bit of a double.
static void print(json_t *value, size_t flags, FILE *stream) {
    sb_json_print(sb_must_have(value), flags, stream);
    json_decref(value);
}

static json_t *row_json(const sb_move *move) {
    const sb_filter *filter = &move->filter;
    json_t *off = filter->off_count ? json_array() : NULL;
    for (uint32_t i = 0; i < filter->off_count; i++) {
        json_array_append_new(off, json_integer(filter->off[i]));
    }
    return json_pack("{so so so ss sf sf so* so*}", "position", sb_json_of_vector(move->position),
                     "delta", sb_json_of_vector(move->delta), "half_extents",
                     sb_json_of_vector(move->half_extents), "shape", sb_shape_name(move->shape),
                     "step_height", move->step_height, "max_slope", move->max_slope, "mask",
                     filter->ignored_layers ? json_integer(~filter->ignored_layers) : NULL, "off",
                     off);
}

static json_t *promises_json(const sb_promises *promises) {
    json_t *kinds = json_object();
    for (sb_breach breach = SB_BREACH_NONE + 1; breach < SB_BREACH_COUNT; breach++) {
        if (promises->counts[breach]) {
            json_object_set_new(kinds, sb_breach_text(breach),
                                json_integer((json_int_t)promises->counts[breach]));
        }
    }
    json_t *rows = json_array();
    for (size_t i = 0; i < promises->row_count; i++) {
        const sb_breach_row *row = &promises->rows[i];
        json_array_append_new(rows, json_pack("{ss so}", "kind", sb_breach_text(row->breach), "row",
                                              row_json(&row->move)));
    }
    return json_pack("{sI sI so so}", "moves", (json_int_t)promises->moves, "breaches",
                     (json_int_t)promises->breaches, "kinds", kinds, "first", rows);
}

static json_t *place_json(const sb_check_place *place) {
    json_t *objects = json_array();
    for (size_t i = 0; i < place->object_count; i++) {
        json_array_append_new(objects, sb_json_of_text(place->objects[i]));
    }
    return json_pack("{so* so* so s[oo] so sI}", "trips",
                     place->walks ? json_integer((json_int_t)place->walks) : NULL, "area",
                     place->area > 0 ? json_integer(llround(place->area)) : NULL, "position",
                     sb_json_of_vector(place->position), "bounds",
                     sb_json_of_vector(place->bounds.low), sb_json_of_vector(place->bounds.high),
                     "objects", objects, "triangle", (json_int_t)place->triangle);
}

static json_t *places_json(const sb_check_places *places) {
    json_t *list = json_array();
    for (size_t i = 0; i < places->count; i++) {
        json_array_append_new(list, place_json(&places->list[i]));
    }
    return list;
}

static json_t *spawns_json(const sb_check_spawns *spawns) {
    json_t *list = json_array();
    for (size_t i = 0; i < spawns->count; i++) {
        json_array_append_new(list, sb_json_of_vector(spawns->list[i]));
    }
    return list;
}

static json_t *survey_json(const sb_check_report *report) {
    return json_pack("{sb sI sI so so}", "complete", sb_check_report_is_complete(report),
                     "played_area", (json_int_t)llround(report->played_area), "unplayed_area",
                     (json_int_t)llround(report->unplayed_area), "starts",
                     places_json(&report->starts), "unplayed", places_json(&report->unplayed));
}

void sb_check_report_print_json(const sb_check_report *report, FILE *stream) {
    const sb_world_info *info = sb_world_describe(report->subject->world);
    const sb_check_options *options = report->subject->options;
    const bool *skips = options->skips;
    json_t *all = json_pack(
        "{so ss ss si sI sb so? so? so? so? so?}", "level", sb_json_of_text(report->subject->name),
        "hash", info->hash, "kernel", info->kernel, "movement_version", SB_MOVEMENT_VERSION, "seed",
        (json_int_t)options->seed, "clean", sb_check_report_status(report) == SB_CHECK_CLEAN,
        "survey", report->is_explored ? survey_json(report) : NULL, "falls",
        skips[SB_CHECK_PART_FALLS] ? NULL : places_json(&report->falls), "pits",
        skips[SB_CHECK_PART_PITS] ? NULL : places_json(&report->pits), "promises",
        skips[SB_CHECK_PART_PROMISES] ? NULL : promises_json(&report->promises), "spawns",
        options->spawns ? spawns_json(&report->spawns) : NULL);
    print(all, JSON_INDENT(2), stream);
}

void sb_check_report_print_row(const sb_move *move, FILE *stream) {
    print(row_json(move), 0, stream);
}
