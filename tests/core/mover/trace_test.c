#include "core/mover/trace.h"
#include "tests/core/scene_builder.h"

SCENE_SUITE(trace);

typedef struct notes {
    unsigned kinds;
    double lift;
} notes;

static void note(void *context, const sb_event *event) {
    notes *taken = context;
    taken->kinds |= 1U << event->kind;
    taken->lift = event->kind == SB_EVENT_STEP ? event->value : taken->lift;
}

Test(trace, hears_the_decisions_and_changes_no_result) {
    ADD_PROFILE({-9, 0}, {1, 0}, {1, 0.3}, {2, 0.3}, {2, 3});
    sb_move who = character_at(0, -0.1, 0);
    who.delta = sb_vec(3, -0.1, 1);
    sb_move_result silent;
    sb_world_move(scene_world(), &who, scene_scratch(), &silent);

    notes taken = {0};
    sb_move_result heard;
    scene_scratch()->trace = &(sb_trace){note, &taken};
    sb_world_move(scene_world(), &who, scene_scratch(), &heard);

    assert_at(heard.position, silent.position.x, silent.position.y, silent.position.z, 0);
    assert_near(taken.lift, 0.3, 1e-6);
    cr_assert_eq(taken.kinds, 1U << SB_EVENT_SWEEP | 1U << SB_EVENT_TRAVEL | 1U << SB_EVENT_PUSHED |
                                  1U << SB_EVENT_GROUND | 1U << SB_EVENT_STEP |
                                  1U << SB_EVENT_STEP_TOO_HIGH | 1U << SB_EVENT_SLIDE |
                                  1U << SB_EVENT_STRIDE | 1U << SB_EVENT_RETRY |
                                  1U << SB_EVENT_BEGIN);
}

Test(trace, a_row_that_outlasts_the_work_budget_is_abandoned) {
    add_floor(0);
    sb_move who = character_at(-40, 0.001, 0);
    who.delta = sb_vec(80, 0, 0);
    sb_move_result result;
    scene_scratch()->work_budget = 100;
    cr_assert_eq(sb_run_move(scene_world(), &who, NULL, scene_scratch(), &result),
                 SB_ROW_ABANDONED);
    cr_assert_lt(scene_scratch()->work, 200);
}
