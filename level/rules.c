#include "level/settings.h"

#include <stdlib.h>
#include <string.h>

#include "core/world/pattern.h"
#include "level/placements.h"

// A name with brackets in it matches itself too.
static bool matches(const void *context, const char *name) {
    const char *text = context;
    return !text || strcmp(text, name) == 0 ||
           sb_pattern_matches((sb_pattern){text, text + strlen(text)}, name, &(int64_t){INT64_MAX});
}

static void apply_effects(const sb_rule *rule, sb_surface *surface, const char **reason) {
    if (rule->layers) {
        surface->layers = rule->layers;
    }
    if (rule->trigger != SB_UNSET) {
        surface->trigger = rule->trigger == SB_YES;
    }
    if (rule->ignore != SB_UNSET) {
        *reason = rule->ignore == SB_YES ? "a rule ignores it" : NULL;
    }
}

static bool apply_rule(sb_level *level, const sb_rule *rule) {
    bool *is_under = rule->parent ? sb_level_find_under(level, matches, rule->parent) : NULL;
    bool was_used = false;
    for (size_t i = 0; i < level->surfaces.count; i++) {
        sb_surface *surface = (sb_surface *)level->surfaces.items + i;
        sb_scene_node *node = (sb_scene_node *)level->nodes.items + i;
        if ((!is_under || is_under[i]) && matches(rule->material, surface->material) &&
            (matches(rule->object, surface->object) ||
             (node->former_name && matches(rule->object, node->former_name)))) {
            apply_effects(rule, surface, &node->reason);
            was_used = true;
        }
    }
    free(is_under);
    return was_used;
}

static void apply_rules(sb_level *level, const sb_list *rules) {
    for (size_t i = 0; i < rules->count; i++) {
        const sb_rule *rule = (const sb_rule *)rules->items + i;
        if (!apply_rule(level, rule)) {
            const char *other = rule->material ? rule->material : rule->parent;
            sb_level_note(level, "rules[%zu], for \"%s\", matches nothing", i,
                          rule->object ? rule->object : other);
        }
    }
}

static void list_omissions(sb_level *level) {
    size_t total = 0;
    size_t omitted = 0;
    for (size_t i = 0; i < level->surfaces.count; i++) {
        const sb_surface *surface = (const sb_surface *)level->surfaces.items + i;
        sb_omission omission = {surface->object, surface->material,
                                ((const sb_scene_node *)level->nodes.items)[i].reason,
                                sb_level_surface_size(level, i)};
        total += omission.triangles;
        if (omission.reason) {
            omitted += omission.triangles;
            sb_level_append(level, &level->omissions, &omission, sizeof omission);
        }
    }
    const sb_omission *first = level->omissions.items;
    if (first && omitted == total) {
        sb_level_refuse(level, "the settings leave everything out, starting with \"%s\" (%s)",
                        first->object, first->reason);
    } else if (first) {
        sb_level_note(level, "%zu of %zu triangles are left out, starting with \"%s\" (%s)",
                      omitted, total, first->object, first->reason);
    }
}

static bool stays_in_mesh(const sb_scene_node *node) {
    return !node->reason && !node->terrain && node->use.placement_count == 0;
}

static const char *written_name(const sb_scene_node *node, const sb_surface *surface) {
    return node->former_name ? node->former_name : surface->object;
}

// Neighbouring nodes that are alike in all but their number make one surface.
static bool continues_last_kept(const sb_level *level, size_t i) {
    const sb_scene_node *node = (const sb_scene_node *)level->nodes.items + i;
    if (i == 0 || !stays_in_mesh(node - 1)) {
        return false;
    }
    const sb_surface *surface = (const sb_surface *)level->surfaces.items + i;
    const sb_surface *last = (const sb_surface *)level->surfaces.items + level->surfaces.count - 1;
    return node->branch == node[-1].branch && surface->layers == last->layers &&
           surface->trigger == last->trigger &&
           !strcmp(written_name(node, surface), written_name(node - 1, last)) &&
           !strcmp(surface->object, last->object) && !strcmp(surface->material, last->material);
}

static void compact_mesh(sb_level *level) {
    const sb_mesh before = sb_level_mesh(level);
    uint32_t(*triangles)[3] = level->triangles.items;
    level->surfaces.count = level->triangles.count = 0;
    for (size_t i = 0; i < before.surface_count; i++) {
        if (!stays_in_mesh((const sb_scene_node *)level->nodes.items + i)) {
            continue;
        }
        sb_surface surface = before.surfaces[i];
        size_t size = sb_surface_size(&before, i);
        memmove(&triangles[level->triangles.count], &triangles[surface.first_triangle],
                size * sizeof *triangles);
        surface.first_triangle = (uint32_t)level->triangles.count;
        if (!continues_last_kept(level, i)) {
            ((sb_surface *)level->surfaces.items)[level->surfaces.count++] = surface;
        }
        level->triangles.count += size;
    }
}

void sb_level_apply_rules(sb_level *level, const sb_list *rules) {
    if (level->status == SB_OK) {
        apply_rules(level, rules);
        list_omissions(level);
        sb_level_gather(level);
        compact_mesh(level);
        sb_level_drop_shared(level);
    }
}
