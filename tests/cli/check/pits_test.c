#include "tests/cli/check/site.h"

#include <string.h>

TestSuite(pits, .init = site_open, .fini = site_close);

static const area well = {1, 4, -4, -1};

Test(pits, finds_a_pit_at_its_bottom_and_nowhere_else) {
    site_yard_around(well);
    site_shaft("well", well, 3);
    site_expect("", 0, 1);
    site_expect_place("pits.0", "well", well, 0, -3);
    site_expect("--start -3,0,3", 0, 1);
    site_expect_place("pits.0", "well", well, 0, -3);
}

Test(pits, depends_on_what_the_character_can_do) {
    site_yard_around(well);
    site_shaft("well", well, 1.2);
    site_expect("", 0, 0);
    site_expect("--jump-height 0.6", 0, 1);
    site_expect("--jump-height 0 --step-height 1.25", 0, 0);
}

Test(pits, passes_a_pit_with_a_crate_to_climb_out_by) {
    const area crate = {1, 1.5, -4, -3.5};
    site_yard_around(well);
    site_shaft("well", well, 2.3);
    site_walls(crate, -2.3, -1.15);
    site_floor("crate", crate, -1.15);
    site_expect("", 0, 0);
}

Test(pits, passes_a_pit_in_a_trigger_that_is_named_as_an_exit) {
    const area pool = {-4, -1, 1, 4};
    site_floor_around("yard", (area){0, 6, -6, 6}, well, 0);
    site_floor_around("yard", (area){-6, 0, -6, 6}, pool, 0);
    site_walls(yard, 0, YARD_WALL_HEIGHT);
    site_shaft("well", well, 3);
    site_shaft("pool", pool, 3);
    site_trigger("water", pool, -3, -0.2);
    site_trigger("music", yard, -4, 4);
    site_expect("--start 0,0,0", 0, 2);
    site_expect("--start 0,0,0 --exit 'wat*'", 0, 1);
    site_expect_place("pits.0", "well", well, 0, -3);
    site_expect("--start 0,0,0 --exit water --off water", 0, 2);
    cr_expect_eq(site_run(site_path, "--exit lava"), SB_CHECK_FAILED);
    cr_expect_not_null(strstr(site_output, "--exit lists \"lava\""), "%s", site_output);
}

Test(pits, passes_a_pit_with_a_ladder_in_any_axes_and_unit) {
    site_is_z_up_in_cm = true;
    site_yard_around(well);
    site_shaft("well", well, 3);
    site_trigger("ladder", (area){1, 1.2, -3, -2.4}, -3, 0.1);
    site_expect("--up z --unit cm", 0, 1);
    site_expect("--up z --unit cm --exit ladder", 0, 0);
}

Test(pits, reports_the_bottom_and_not_a_ledge_on_the_way) {
    site_yard_around(well);
    site_shaft("well", well, 8);
    site_floor("ledge", (area){1, 2, -4, -1}, -4);
    site_expect("", 0, 1);
    site_expect_place("pits.0", "well", well, 0, -8);
}

Test(pits, passes_a_drop_into_open_ground) {
    const area cellar = {-6, 5, -6, 5};
    site_yard_around(well);
    site_shaft("cellar", cellar, 3);
    site_expect("--start -3,0,3", 0, 0);
    site_expect("--start -3,0,3 --pit-area 200", 0, 1);
    site_is_partly_reached = true; // The guess takes the yard for the roof of the cellar.
    site_expect("", 0, 0);
}

Test(pits, passes_a_sealed_cavity) {
    site_yard();
    site_shaft("cavity", well, 3);
    site_expect("", 0, 0);
    cr_expect_gt(json_integer_value(site_json("survey.unplayed_area")), 0);
}

Test(pits, passes_a_pen_that_only_a_high_jump_gets_into) {
    site_yard_around(well);
    site_shaft("well", well, 3);
    site_walls(well, 0, 1.8);
    site_expect("", 0, 0);
    site_expect("--jump-height 1.85", 0, 1);
}

Test(pits, reports_a_shaft_with_no_bottom_as_a_fall_alone) {
    site_yard_around(well);
    site_walls(well, -5, 0);
    site_floor("ledge", (area){1, 2, -4, -1}, -3);
    site_expect("", 2, 0);
}
