#include "cli/explain/phrase.h"

#include "common/command.h"
#include "core/math/geometry.h"
#include "core/mover/mover.h"
#include "core/schema/field.h"
#include "core/world/world.h"
#include "protocol/text.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>

// The decimals of a length in metres, and of a unit vector.
#define DECIMALS 3

sb_phrase sb_say(const char *format, ...) {
    sb_phrase result;
    va_list values;
    va_start(values, format);
    vsnprintf(result.text, sizeof result.text, format, values);
    va_end(values);
    return result;
}

// Adding zero turns -0 into 0.
static double rounded(double value, double decimals) {
    double scale = pow(10, decimals);
    return round(value * scale) / scale + 0.0;
}

static sb_phrase say_rounded(sb_vec3 v, double decimals) {
    return sb_say("(%.14g, %.14g, %.14g)", rounded(v.x, decimals), rounded(v.y, decimals),
                  rounded(v.z, decimals));
}

static double decimals_of(const sb_world *world) {
    return DECIMALS - floor(log10(world->info.units_per_metre));
}

static const char *unit_of(const sb_world *world) {
    static const struct {
        const char *name;
        double metres;
    } units[] = {{"m", 1}, {"cm", 0.01}, {"mm", 0.001}, {"in", 0.0254}, {"ft", 0.3048}};
    for (size_t i = 0; i < SB_COUNT(units); i++) {
        if (rounded(units[i].metres * world->info.units_per_metre, DECIMALS) == 1) {
            return units[i].name;
        }
    }
    return "units";
}

sb_phrase sb_say_number(const sb_world *world, double length) {
    return sb_say("%.14g", rounded(length, decimals_of(world)));
}

sb_phrase sb_say_length(const sb_world *world, double length) {
    return sb_say("%s %s", sb_say_number(world, length).text, unit_of(world));
}

sb_phrase sb_say_vector(const sb_world *world, sb_vec3 vector) {
    return say_rounded(vector, decimals_of(world));
}

static sb_phrase say_triangle(const sb_world *world, uint32_t triangle) {
    sb_text name = sb_text_of(sb_world_surface(world, triangle).object);
    return name.size
               ? sb_say("\"%s\" (triangle %" PRIu32 ")", sb_text_printable(name).text, triangle)
               : sb_say("triangle %" PRIu32, triangle);
}

sb_phrase sb_say_plane(const sb_world *world, sb_vec3 normal, double max_slope) {
    double rise = sb_to_core_axes(world, normal).y;
    double degrees = rounded(acos(sb_min(fabs(rise), 1)) * 180 / M_PI, 1);
    sb_phrase kind;
    if (fabs(rise) >= sb_floor_cosine(max_slope)) {
        const char *name = rise > 0 ? "floor" : "ceiling";
        kind = degrees > 0 ? sb_say("%s of %g degrees", name, degrees) : sb_say("%s", name);
    } else if (degrees == 90) {
        kind = sb_say("wall");
    } else {
        kind = rise > 0 ? sb_say("slope of %g degrees (max_slope is %g)", degrees, max_slope)
                        : sb_say("wall that overhangs by %g degrees", 90 - degrees);
    }
    return sb_say("%s, normal %s", kind.text, say_rounded(normal, DECIMALS).text);
}

sb_phrase sb_say_met(const sb_traced_move *traced, sb_met met) {
    const uint32_t index = met.other.index;
    if (met.other.kind == SB_REF_BODY || met.other.kind == SB_REF_ROW) {
        bool is_row = met.other.kind == SB_REF_ROW;
        sb_shape kind = is_row ? traced->rows[index].shape : traced->bodies[index].shape;
        return sb_say("%s[%" PRIu32 "] (%s %s)", is_row ? "rows" : "bodies", index,
                      kind == SB_SHAPE_ELLIPSOID ? "an" : "a", sb_shape_name(kind));
    }
    sb_phrase triangle = say_triangle(traced->world, met.triangle);
    return met.other.kind == SB_REF_POSE ? sb_say("%s in poses[%" PRIu32 "]", triangle.text, index)
                                         : triangle;
}
