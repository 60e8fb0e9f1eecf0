// What is checked: a level, and the character that plays it. Also the threads that check it.
//
// Positions in the checks are of the character's feet, in the world's units, with Y up whatever the
// world's own axes. Options and reports use the world's axes.
#ifndef SB_CLI_CHECK_SUBJECT_H
#define SB_CLI_CHECK_SUBJECT_H

#include "common/level_flags.h"
#include "common/program.h"
#include "core/schema/off.h"
#include "core/world/world.h"

#define SB_MAX_STARTS 64

typedef enum sb_check_part {
    SB_CHECK_PART_PROMISES,
    SB_CHECK_PART_FALLS,
    SB_CHECK_PART_PITS,
    SB_CHECK_PART_COUNT
} sb_check_part;

/// Objects' names, and patterns for them. The options' owner frees the list.
typedef struct sb_check_patterns {
    const char **list;
    size_t count;
} sb_check_patterns;

/// Lengths are in metres, but for `starts`, which are the level's coordinates.
typedef struct sb_check_options {
    sb_load_options load;
    size_t threads, seed, moves, max_spots, spawns;
    sb_shape shape;
    double width, height, step_height, max_slope, jump_height, speed;
    double pit_area;
    sb_vec3 starts[SB_MAX_STARTS];
    size_t start_count;
    const char *mask; ///< Layers' names with commas, or NULL for all.
    sb_check_patterns off, exits;
    bool skips[SB_CHECK_PART_COUNT];
    bool json;
} sb_check_options;
SB_TAKES_LEVEL_FLAGS(sb_check_options);

typedef struct sb_subject {
    const char *name;
    const sb_check_options *options;
    sb_level *level;
    sb_mesh mesh;
    sb_world *world;
    sb_move move;      ///< The character's row, but for where it is and where it goes.
    sb_off_list off;   ///< That row's.
    sb_off_list exits; ///< The objects that the options name as exits.
    double metre;      ///< In the world's units, as are the rest.
    double width, height;
    double bottom; ///< The height of the level's lowest point.
} sb_subject;

sb_check_options sb_default_check_options(void);

/// Loads a file, or the playground if `path` is NULL. Either way, `sb_subject_free` follows.
sb_status sb_subject_load(const char *path, const sb_check_options *options, sb_subject *subject,
                          sb_error *error);
void sb_subject_free(sb_subject *subject);

/// Tells whether the character is in a trigger that the game takes it out of, such as water.
bool sb_subject_is_in_exit(const sb_subject *subject, sb_vec3 feet, sb_scratch *scratch);

/// A triangle of the level, with Y up.
sb_triangle sb_subject_triangle(const sb_subject *subject, uint32_t index);

/// Above 0 if the triangle runs anticlockwise as seen from above, and below 0 if clockwise.
static inline double sb_upward_part(const sb_triangle *triangle) {
    const sb_vec3 *corners = triangle->corners;
    return sb_cross(sb_sub(corners[1], corners[0]), sb_sub(corners[2], corners[0])).y;
}

// thread_pool.c: threads that share a list of independent tasks, and their progress bar

/// The limit on --threads, which is more than any machine has cores.
#define SB_MAX_CHECK_THREADS 1024

typedef struct sb_thread_pool {
    size_t size;
    sb_scratch **scratches;
    bool has_terminal;
    uint64_t next_draw_ns;
} sb_thread_pool;

typedef void sb_task(void *context, size_t index, sb_scratch *scratch);

sb_thread_pool sb_thread_pool_create(size_t size);

/// Also erases the progress bar.
void sb_thread_pool_destroy(sb_thread_pool *pool);

/// Runs the task once for each index below `count`, in any order, and waits for all of them.
void sb_thread_pool_run(sb_thread_pool *pool, sb_task *task, void *context, size_t count);

/// Draws the progress bar, if standard error is a terminal.
void sb_show_progress(sb_thread_pool *pool, const char *label, double fraction);

#endif
