// The `bake` subcommand, which docs/levels.md describes.
#include "common/level_flags.h"
#include "common/log.h"
#include "core/math/error.h"
#include "core/schema/field.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

// The temporary file is hidden and has no extension, so a server that lists the folder skips it.
#define DRAFT_NAME ".slidebox-XXXXXX"

// The permissions of the file that is replaced, or else those that a new file would get.
static mode_t mode_for(const char *path) {
    struct stat facts;
    if (stat(path, &facts) == 0) {
        return facts.st_mode & ACCESSPERMS;
    }
    mode_t mask = umask(0);
    umask(mask);
    return DEFFILEMODE & ~mask;
}

static bool write_all(int file, const char *bytes, size_t size) {
    const size_t most = (size_t)1 << 30; // macOS refuses a write of 2 GiB.
    for (size_t done = 0; done < size;) {
        ssize_t count = write(file, bytes + done, size - done < most ? size - done : most);
        if (count < 0) {
            return false;
        }
        done += (size_t)count;
    }
    return true;
}

/// Replaces a file by a rename, so that a reader, even after a power cut, finds the old or the new.
static sb_status save_file(const char *path, const void *bytes, size_t size, sb_error *error) {
    const char *slash = strrchr(path, '/');
    char draft[PATH_MAX + sizeof DRAFT_NAME];
    snprintf(draft, sizeof draft, "%.*s" DRAFT_NAME, slash ? (int)(slash + 1 - path) : 0, path);
    int file = mkstemp(draft);
    bool is_saved = file >= 0 && fchmod(file, mode_for(path)) == 0 &&
                    write_all(file, bytes, size) && fsync(file) == 0 && rename(draft, path) == 0;
    int cause = errno;
    if (file >= 0) {
        close(file);
    }
    if (file >= 0 && !is_saved) {
        unlink(draft);
    }
    return is_saved ? SB_OK
                    : sb_fail(error, SB_BAD_REQUEST, "cannot write %s: %s", path, strerror(cause));
}

typedef struct bake_options {
    sb_load_options load;
    const char *output;
} bake_options;
SB_TAKES_LEVEL_FLAGS(bake_options);

// The output must end in .sbw to be served, which also keeps a slip from overwriting the level.
static const sb_flag flags[] = {
    {"output", "FILE.sbw", "Where to write it", SB_MEMBER(bake_options, output),
     .extension = ".sbw", .letter = 'o'},
    SB_LEVEL_FLAGS,
};

static sb_status write_world(const sb_world *world, const sb_level *level, const char *path,
                             sb_error *error) {
    sb_mesh mesh = sb_level_mesh(level);
    void *bytes = NULL;
    size_t size = 0;
    sb_status status = sb_world_bake(world, &mesh, &bytes, &size, error);
    if (status == SB_OK) {
        status = save_file(path, bytes, size, error);
    }
    if (status == SB_OK) {
        sb_log("baked %s: %zu triangles, %zu bytes, hash %s", path, mesh.triangle_count, size,
               sb_world_describe(world)->hash);
    }
    free(bytes);
    return status;
}

static int bake_level(const char *path, const bake_options *options) {
    sb_world *world = NULL;
    sb_level *level = NULL;
    sb_error error;
    bool is_baked = sb_level_load(path, &options->load, &world, &level, &error) == SB_OK &&
                    write_world(world, level, options->output, &error) == SB_OK;
    if (!is_baked) {
        sb_log("%s", error.message);
    }
    sb_world_destroy(world);
    sb_level_destroy(level);
    return is_baked ? EXIT_SUCCESS : EXIT_FAILURE;
}

static int bake(int argc, char **argv) {
    bake_options options = {.load = sb_program_load_options()};
    sb_operands levels = sb_command_parse(&sb_bake_command, argc, argv, &options);
    if (levels.count != 1 || !options.output) {
        sb_usage_error(&sb_bake_command, "bake takes one level and -o FILE.sbw");
    }
    return bake_level(sb_level_operand(levels.list[0]), &options);
}

const sb_command sb_bake_command = {
    .name = "bake",
    .operands = "LEVEL -o FILE.sbw",
    .summary = "Writes a level and its settings as one file that loads at once",
    .details =
        "LEVEL is a file, or \"playground\" for the built-in level. The baked world has the\n"
        "same hash as its source, and is served like any level.\n",
    .flags = flags,
    .flag_count = SB_COUNT(flags),
    .run = bake,
};
