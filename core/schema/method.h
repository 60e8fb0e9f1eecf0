// The methods: for each, its row fields, its outputs and how to run one row.
#ifndef SB_SCHEMA_METHOD_H
#define SB_SCHEMA_METHOD_H

#include "core/mover/move.h"
#include "core/schema/field.h"

/// The result of any method.
typedef struct sb_result {
    uint32_t facts; ///< Its flags. The low 16 bits are the output `flags`.
    sb_hit hit;
    sb_move_result move; ///< A query lists its triggers here too.
} sb_result;

typedef enum __attribute__((packed)) sb_output_type {
    SB_OUTPUT_FLAGS,    ///< The low 16 bits of `facts`.
    SB_OUTPUT_FACT,     ///< Whether `facts` holds the output's `fact`.
    SB_OUTPUT_BITS,     ///< A uint16_t: an item's own flags.
    SB_OUTPUT_BIT,      ///< Whether such flags hold the output's `fact`.
    SB_OUTPUT_BOOL,     ///< A bool.
    SB_OUTPUT_COUNT,    ///< A uint8_t: the length of a list.
    SB_OUTPUT_INDEX,    ///< A uint32_t.
    SB_OUTPUT_REF,      ///< An sb_ref. It gives its index if it is of the `ref_kind`.
    SB_OUTPUT_NUMBER,   ///< A double.
    SB_OUTPUT_VECTOR,   ///< An sb_vec3.
    SB_OUTPUT_PLANE,    ///< A contact's normal and distance.
    SB_OUTPUT_CHOICE,   ///< An enum, which stands for one of the output's `choices`.
    SB_OUTPUT_GROUND,   ///< A uint8_t: the index of a contact.
    SB_OUTPUT_OBJECT,   ///< A triangle's index, which stands for its object's name.
    SB_OUTPUT_MATERIAL, ///< Likewise for its material's.
    SB_OUTPUT_NAME,     ///< An object's number, which stands for its name.
} sb_output_type;

#define SB_NAME_TYPES                                                                              \
    (SB_BIT(SB_OUTPUT_OBJECT) | SB_BIT(SB_OUTPUT_MATERIAL) | SB_BIT(SB_OUTPUT_NAME))

/// A list in a move's result. Each part of its items is an output.
typedef struct sb_item_list {
    const char *name;
    size_t name_length;
    size_t prefix_length; ///< What a part's name has before its name in an item, as in "contact_".
    size_t count_offset, items_offset; ///< In the result.
    size_t item_bytes;
    size_t capacity;
} sb_item_list;

extern const sb_item_list sb_item_lists[SB_LIST_COUNT];

/// The two ways to lay out a batch.
typedef enum sb_form { SB_AS_ROWS = 1, SB_AS_COLUMNS = 2 } sb_form;

typedef struct sb_output {
    const char *name;
    const sb_item_list *list; ///< Optional. It is a part of each of this list's items.
    const char *const *choices;
    uint32_t fact;   ///< Unless 0, a result has this output only with this fact.
    uint16_t offset; ///< In the result, or in each item.
    uint8_t name_length;
    sb_output_type type;
    uint8_t default_in; ///< The forms that get it without asking.
    uint8_t beside;     ///< Unless 0, it is a default only with this bit of `sb_beside_fields`.
    uint8_t ref_kind;
    bool echoes;    ///< An invalid row gets its own position back here.
    sb_set follows; ///< Unless 0, it is a default only where one of these fields is given.
} sb_output;

typedef struct sb_method {
    const char *name;
    const sb_fields *fields;
    const sb_output *outputs;
    size_t output_count;
    /// Only a method that has `ask_ray` reads the prepass.
    sb_outcome (*run)(const sb_world *world, const sb_row *row, const sb_ray_prepass *prepass,
                      sb_scratch *scratch, sb_result *result);
    /// Optional. Tells a row which outputs are wanted, so that it can skip the others.
    void (*want)(sb_row *row, sb_set outputs);
    /// For a method whose row is one ray.
    void (*ask_ray)(const sb_world *world, const sb_row *row, sb_ray_prepass *prepass);
} sb_method;

/// The `run` of `move`, for a row whose prepass has been answered.
sb_outcome sb_run_move_row(const sb_world *world, const sb_row *row, const sb_prepass *prepass,
                           sb_scratch *scratch, sb_result *result);

/// Sets the facts of a result whose `move` is that of this row, and counts it if it failed.
void sb_finish_move_row(const sb_row *row, sb_scratch *scratch, sb_result *result);

/// NULL past the last.
const sb_method *sb_method_at(size_t index);

/// The parts of a list's items that its name alone stands for, with these fields beside the rows.
sb_set sb_method_usual_parts(const sb_method *method, const sb_item_list *list, sb_set beside);

/// The output that gives a list's length.
sb_set sb_method_counter(const sb_method *method, const sb_item_list *list);

static inline size_t sb_item_list_length(const sb_item_list *list, const sb_result *result) {
    return ((const uint8_t *)result)[list->count_offset];
}

static inline const void *sb_item_list_at(const sb_item_list *list, const sb_result *result,
                                          size_t index) {
    return (const char *)result + list->items_offset + index * list->item_bytes;
}

static inline bool sb_output_is_name(const sb_output *output) {
    return SB_BIT(output->type) & SB_NAME_TYPES;
}

/// In a column, the index of what is not there.
#define SB_NO_INDEX UINT32_MAX

static inline uint32_t sb_output_ref(const sb_output *output, const sb_ref *ref) {
    return ref->kind == output->ref_kind ? ref->index : SB_NO_INDEX;
}

/// The name that a name output's value stands for. It lasts as long as the world.
const char *sb_output_name(const sb_output *output, const sb_world *world, const void *value);

#endif
