#include "core/collide/round.h"

#define SB_VECTOR_BYTES 0
#define SB_INLINE static inline // One lane is in no hurry, and WebAssembly is smaller so.

#include "core/collide/fast/round_lanes.h"

typedef struct lane_triangle {
    doubles corners[3][3], normal[3];
} lane_triangle;

static lane_triangle in_one_lane(const sb_triangle *triangle) {
    const sb_vec3 front = sb_triangle_normal(triangle);
    lane_triangle made = {.normal = {{front.x}, {front.y}, {front.z}}};
    for (int i = 0; i < 9; i++) {
        made.corners[i / 3][i % 3] = all_doubles(sb_component(triangle->corners[i / 3], i % 3));
    }
    return made;
}

sb_separation sb_round_separation(const sb_collider *body, const sb_triangle *triangle) {
    const round_form form = round_form_of(body);
    const lane_triangle lane = in_one_lane(triangle);
    round_view view;
    view_faces(&view, &form, lane.corners, lane.normal);
    view_edges(&view, &form, lane.corners);
    const lane_planes plane = separate(&form, &view, &(lane_vec){0});
    const sb_vec3 normal = unsquashed(&form, plane.normal, 0);
    return (sb_separation){plane.gap[0] / sb_length(normal), sb_normalise(normal)};
}

sb_sweep_status sb_round_sweep(const sb_collider *body, sb_vec3 motion, const sb_triangle *triangle,
                               sb_kernel_hit *hit, uint64_t *work) {
    const round_form form = round_form_of(body);
    const lane_triangle lane = in_one_lane(triangle);
    const lane_contacts found =
        advance_body(&form, lane.corners, lane.normal, motion, ~(double_mask){0}, hit->fraction);
    *work += WORK_PER_ROUND_TESTS(form, 1U);
    if (!found.met[0] || found.fraction[0] == 0) {
        return found.met[0] ? SB_SWEEP_OVERLAP : SB_SWEEP_MISS;
    }
    hit->fraction = found.fraction[0];
    hit->normal = sb_normalise(unsquashed(&form, found.normal, 0));
    return SB_SWEEP_HIT;
}
