#include "tests/cli/check/site.h"

#include "tests/support/process.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

bool site_is_z_up_in_cm;
bool site_is_partly_reached;
char site_path[] = "/tmp/slidebox-check-XXXXXX.obj";
char site_output[1 << 16];

static FILE *file;
static json_t *report;
static char settings_path[64];

void site_open(void) {
    file = fdopen(mkstemps(site_path, strlen(".obj")), "w");
    cr_assert_not_null(file);
    setvbuf(file, NULL, _IOLBF, 0);
}

void site_close(void) {
    fclose(file);
    unlink(site_path);
    unlink(settings_path);
    json_decref(report);
}

static void quad(sb_vec3 a, sb_vec3 b, sb_vec3 c, sb_vec3 d) {
    const sb_vec3 corners[] = {a, b, c, d};
    for (int i = 0; i < 4; i++) {
        sb_vec3 at = corners[i];
        at = site_is_z_up_in_cm ? (sb_vec3){100 * at.z, 100 * at.x, 100 * at.y} : at;
        fprintf(file, "v %g %g %g\n", at.x, at.y, at.z);
    }
    fputs("f -4 -3 -2 -1\n", file);
}

void site_floor(const char *name, area at, double height) {
    fprintf(file, "o %s\n", name);
    quad((sb_vec3){at.west, height, at.north}, (sb_vec3){at.west, height, at.south},
         (sb_vec3){at.east, height, at.south}, (sb_vec3){at.east, height, at.north});
}

void site_floor_around(const char *name, area at, area gap, double height) {
    site_floor(name, (area){at.west, gap.west, at.north, at.south}, height);
    site_floor(name, (area){gap.east, at.east, at.north, at.south}, height);
    site_floor(name, (area){gap.west, gap.east, at.north, gap.north}, height);
    site_floor(name, (area){gap.west, gap.east, gap.south, at.south}, height);
}

static void sides(area at, double bottom, double top) {
    const double x[] = {at.west, at.east, at.east, at.west, at.west};
    const double z[] = {at.north, at.north, at.south, at.south, at.north};
    for (int i = 0; i < 4; i++) {
        quad((sb_vec3){x[i], bottom, z[i]}, (sb_vec3){x[i + 1], bottom, z[i + 1]},
             (sb_vec3){x[i + 1], top, z[i + 1]}, (sb_vec3){x[i], top, z[i]});
    }
}

void site_walls(area at, double bottom, double top) {
    fputs("o wall\n", file);
    sides(at, bottom, top);
}

void site_trigger(const char *name, area at, double bottom, double top) {
    fputs("usemtl trigger\n", file);
    site_floor(name, at, bottom);
    site_floor(name, at, top);
    sides(at, bottom, top);
    fputs("usemtl solid\n", file);

    snprintf(settings_path, sizeof settings_path, "%.*s.slidebox.json",
             (int)(strlen(site_path) - strlen(".obj")), site_path);
    json_t *settings =
        json_pack("{s:[{s:s,s:b}]}", "rules", "material", "trigger", "trigger", true);
    cr_assert_eq(json_dump_file(settings, settings_path, 0), 0);
    json_decref(settings);
}

void site_shaft(const char *name, area at, double depth) {
    site_walls(at, -depth, 0);
    site_floor(name, at, -depth);
}

void site_yard(void) {
    site_floor("yard", yard, 0);
    site_walls(yard, 0, YARD_WALL_HEIGHT);
}

void site_yard_around(area gap) {
    site_floor_around("yard", yard, gap, 0);
    site_walls(yard, 0, YARD_WALL_HEIGHT);
}

int site_run(const char *level, const char *flags) {
    char command[1024];
    snprintf(command, sizeof command, "'%s' check %s 2>&1 %s", SB_PROGRAM, level, flags);
    int status = sb_shell_run(command, site_output, sizeof site_output);
    json_decref(report);
    report = json_loads(site_output, 0, NULL);
    return status;
}

static json_t *member(json_t *value, const char *path) {
    for (size_t length = 0; *path; path += length + (path[length] == '.')) {
        length = strcspn(path, ".");
        value = json_is_array(value) ? json_array_get(value, strtoul(path, NULL, 10))
                                     : json_object_getn(value, path, length);
    }
    cr_assert_not_null(value, "a member is missing from\n%s", site_output);
    return value;
}

json_t *site_json(const char *path) {
    return member(report, path);
}

void site_expect(const char *flags, size_t falls, size_t pits) {
    char all[256];
    snprintf(all, sizeof all, "--json --skip promises %s", flags);
    int status = site_run(site_path, all);
    int if_none = site_is_partly_reached ? SB_CHECK_INCOMPLETE : SB_CHECK_CLEAN;
    cr_assert_eq(status, falls || pits ? SB_CHECK_FINDINGS : if_none, "%s\n%s", flags, site_output);
    cr_assert_eq(json_array_size(site_json("falls")), falls, "%s\n%s", flags, site_output);
    cr_assert_eq(json_array_size(site_json("pits")), pits, "%s\n%s", flags, site_output);
}

void site_expect_place(const char *path, const char *object, area at, double margin,
                       double height) {
    static const char *const points[] = {"position", "bounds.0", "bounds.1"};
    json_t *place = site_json(path);
    for (int i = 0; i < 3; i++) {
        sb_vec3 point;
        cr_assert_eq(json_unpack(member(place, points[i]), "[fff]", &point.x, &point.y, &point.z),
                     0);
        cr_expect(point.x >= at.west - margin && point.x <= at.east + margin &&
                      point.z >= at.north - margin && point.z <= at.south + margin &&
                      fabs(point.y - height) < 0.01,
                  "%s.%s is elsewhere in\n%s", path, points[i], site_output);
    }
    cr_expect_str_eq(json_string_value(member(place, "objects.0")), object);
}
