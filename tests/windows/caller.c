// Sends RAYS rays in each of CALLS pipelined calls, and compares every result with the core's.
// Prints how many calls agreed, or the first error.
// Usage: caller WORLD.sbw CALLS RAYS TIMEOUT_MS ADDRESS [REPLICA]...
#include <slidebox_client.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_WORLD_BYTES = 1 << 20 };

typedef struct tally {
    sb_hit *expected, *got;
    size_t count;
    int agreed;
} tally;

static void require(bool condition, const char *code, const char *message) {
    if (!condition) {
        printf("%s: %s\n", code, message);
        exit(0);
    }
}

static sb_world *load(const char *path) {
    static char bytes[MAX_WORLD_BYTES];
    FILE *file = fopen(path, "rb");
    require(file, "cannot open", path);
    size_t size = fread(bytes, 1, sizeof bytes, file);
    fclose(file);
    sb_world *world;
    sb_error error;
    require(sb_world_load_baked(bytes, size, NULL, &world, &error) == SB_OK, path, error.message);
    return world;
}

static void on_reply(void *context, const sb_value *result, const sb_client_error *error) {
    tally *all = context;
    if (!result) {
        require(false, error->code, error->message);
    }
    sb_client_error why;
    require(sb_read_hits(result, all->got, all->count, &why), why.code, why.message);
    bool same = true;
    for (size_t i = 0; i < all->count; i++) {
        same &= all->got[i].hit == all->expected[i].hit &&
                memcmp(&all->got[i].position, &all->expected[i].position, sizeof(sb_vec3)) == 0;
    }
    all->agreed += same;
}

int main(int argc, char **argv) {
    require(argc > 5, "usage", "see the source");
    sb_world *world = load(argv[1]);
    sb_scratch *scratch = sb_scratch_create();
    tally all = {.count = (size_t)atoi(argv[3])};
    sb_ray *rays = calloc(all.count, sizeof *rays);
    all.expected = calloc(all.count, sizeof(sb_hit));
    all.got = calloc(all.count, sizeof(sb_hit));
    for (size_t i = 0; i < all.count; i++) {
        rays[i].position = (sb_vec3){(double)(i % 97) / 7 - 6, 5, (double)(i % 89) / 7 - 6};
        rays[i].delta = (sb_vec3){1.1, -9, 0.7};
        sb_world_raycast(world, &rays[i], scratch, &all.expected[i]);
    }

    sb_client_options options = sb_default_client_options();
    options.timeout_ms = options.connect_timeout_ms = (uint32_t)atoi(argv[4]);
    options.replicas = (const char *const *)&argv[6];
    sb_client_error error;
    sb_client *client = sb_client_connect(argv[5], &options, &error);
    require(client, error.code, error.message);
    // Ending one client must leave Winsock running for the other.
    sb_client_destroy(sb_client_create(argv[5], NULL, NULL));
    const sb_field rows = sb_ray_rows(rays, all.count);
    for (int call = atoi(argv[2]); call > 0; call--) {
        require(sb_client_send(client, "raycast", &rows, 1, on_reply, &all, &error), error.code,
                error.message);
    }
    sb_client_wait(client);
    sb_client_destroy(client);
    printf("%d agreed\n", all.agreed);
    return 0;
}
