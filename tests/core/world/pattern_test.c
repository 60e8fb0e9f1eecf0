#include "core/math/hash.h"
#include "core/schema/field.h"
#include "core/schema/off.h"
#include "core/world/pattern.h"
#include "tests/core/scene_builder.h"

#include <fnmatch.h>
#include <stdio.h>

SCENE_SUITE(pattern);

static void add_words(char *text, size_t size, const char *const *words, size_t count, int most,
                      sb_random *random) {
    for (int left = (int)sb_random_between(random, 0, most + 1); left > 0; left--) {
        const size_t used = strlen(text);
        snprintf(text + used, size - used, "%s", words[sb_random_bits(random) % count]);
    }
}

Test(pattern, matches_what_the_c_library_does) {
    static const char *const pieces[] = {
        "a",     "b",     "1",           "*",    "*",     "?",    "-",           "]",
        "\\*",   "\\a",   "[ab]",        "[!a]", "[^1]",  "[]a]", "[a-]",        "[0-9]",
        "[b-a]", "[\\]]", "[[:digit:]]", "[*?]", "[!]-]", "\xe9", "[\xe0-\xf0]", "[![:alpha:]-]"};
    static const char *const letters[] = {"a", "a", "b", "1", "*", "-", "]", "[", "\xe9"};
    static const char *const endings[] = {"", "", "", "[", "[a", "\\"};
    sb_random random = {1};
    int matched = 0;
    for (int i = 0; i < 200000; i++) {
        char text[80] = "";
        char name[8] = "";
        add_words(text, sizeof text, pieces, SB_COUNT(pieces), 4, &random);
        add_words(text, sizeof text, endings, SB_COUNT(endings), 1, &random);
        add_words(name, sizeof name, letters, SB_COUNT(letters), 4, &random);
        const bool matches =
            sb_pattern_matches((sb_pattern){text, text + strlen(text)}, name, &(int64_t){1000});
        if (matches != (fnmatch(text, name, 0) == 0)) {
            cr_assert_fail("\"%s\" and \"%s\"", text, name);
        }
        matched += matches;
    }
    cr_assert_gt(matched, 5000);
}

static void add_objects(const char *const *names, size_t count) {
    for (size_t i = 0; i < count; i++) {
        begin_surface((sb_surface){names[i]});
        add_wall((double)i, -1, (double)i, 1);
    }
}

static uint32_t off[3], off_count;
static sb_error error;

static sb_status match(const char *pattern) {
    return sb_world_match_objects(scene_world(), pattern, off, SB_COUNT(off), &off_count, &error);
}

static const char *name_at(size_t index) {
    return sb_world_object_name(scene_world(), off[index]);
}

Test(pattern, adds_each_object_once_and_in_order) {
    add_objects((const char *[]){"door_2", "door", "back_door", "door_1", "doorway", "wall"}, 6);
    cr_assert(match("door_?") == SB_OK && match("*_door") == SB_OK && match("*_*") == SB_OK);
    cr_assert_eq(off_count, 3);
    cr_expect_str_eq(name_at(0), "back_door");
    cr_expect_str_eq(name_at(1), "door_1");
    cr_expect_str_eq(name_at(2), "door_2");
    cr_expect(match("door*") == SB_BAD_REQUEST && strstr(error.message, "past its limit"));
    cr_expect(match("doo") == SB_BAD_REQUEST && strstr(error.message, "matches no object"));
}

Test(pattern, an_exact_name_means_that_object_alone) {
    add_objects((const char *[]){"door[1]", "door1"}, 2);
    cr_assert(match("door[1]") == SB_OK && off_count == 1);
    cr_expect_str_eq(name_at(0), "door[1]");
}

Test(pattern, gives_up_on_a_costly_one_and_passes_over_other_beginnings) {
    static char name[20000];
    static char text[10000];
    memset(name, 'a', sizeof name - 1);
    memset(text, 'a', sizeof text - 1);
    text[0] = '*';
    text[sizeof text - 2] = 'b';
    add_objects((const char *[]){name, "door"}, 2);
    cr_expect(match(text) == SB_BAD_REQUEST && strstr(error.message, "takes too long"));
    sb_off_list list = {off, 0, SB_COUNT(off)};
    cr_expect_eq(sb_off_add_name(&list, scene_world(), "d*r", 3, 100), SB_OFF_ADDED);
    cr_expect_eq(sb_off_add_name(&list, scene_world(), "*r", 2, 100), SB_OFF_COSTLY);
}
