#include "tests/cli/check/site.h"

#include <math.h>

TestSuite(spawns, .init = site_open, .fini = site_close);

#define SPAWNS 300

/// Runs the check, and counts the spawns that lie within an area at a height.
static int count_spawns(const char *flags, area at, double height) {
    char all[128];
    snprintf(all, sizeof all, "--json --skip promises --spawns %d %s", SPAWNS, flags);
    site_run(site_path, all);
    const json_t *spawns = site_json("spawns");
    cr_assert_eq(json_array_size(spawns), SPAWNS);
    int count = 0;
    for (size_t i = 0; i < SPAWNS; i++) {
        sb_vec3 feet;
        json_unpack(json_array_get(spawns, i), "[fff]", &feet.x, &feet.y, &feet.z);
        feet = site_is_z_up_in_cm ? (sb_vec3){feet.y / 100, feet.z / 100, feet.x / 100} : feet;
        count += feet.x > at.west && feet.x < at.east && feet.z > at.north && feet.z < at.south &&
                 fabs(feet.y - height) < 0.01;
    }
    return count;
}

Test(spawns, keep_off_roofs_and_out_of_pits_and_closed_rooms) {
    const area well = {1, 4, 1, 4};
    const area hut = {-5, -1, -5, -1};
    site_yard_around(well);
    site_shaft("well", well, 3);
    site_walls(hut, 0, 3);
    site_floor("roof", hut, 3);
    cr_expect_eq(count_spawns("--start 0,0,0", yard, 0), SPAWNS);
    cr_expect_eq(count_spawns("--start 0,0,0", hut, 0), 0);
    cr_expect_eq(count_spawns("--start -3,0,-3", hut, 0), SPAWNS);
}

Test(spawns, are_spread_by_area_and_follow_a_drop_to_open_ground) {
    site_is_z_up_in_cm = true;
    site_floor("field", (area){-40, 40, -40, 40}, 0);
    site_floor("balcony", (area){-1, 1, -1, 1}, 5);
    const char *flags = "--up z --unit cm --start 0,0,500 --skip falls --skip pits";
    cr_expect_float_eq(count_spawns(flags, (area){-20, 20, -20, 20}, 0), SPAWNS / 4.0, 25);
}

Test(spawns, keep_out_of_exits) {
    const area lava = {0, 6, -6, 6};
    site_yard();
    site_trigger("lava", lava, -1, 0.2);
    cr_expect_gt(count_spawns("--start -3,0,0", lava, 0), SPAWNS / 3);
    cr_expect_eq(count_spawns("--start -3,0,0 --exit lava", lava, 0), 0);
}

Test(spawns, need_no_jump_from_a_character_that_has_none) {
    const area stage = {0, 6, -6, 6};
    site_yard();
    site_floor("stage", stage, 1);
    cr_expect_gt(count_spawns("--start -3,0,0", stage, 1), SPAWNS / 3);
    cr_expect_eq(count_spawns("--start -3,0,0 --jump-height 0", stage, 1), 0);
}
