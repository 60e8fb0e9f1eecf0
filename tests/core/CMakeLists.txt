sb_add_test(core
  SOURCES scene_builder.c audit_test.c budget_test.c oracle_test.c math/planes_test.c
          world/world_test.c world/pattern_test.c query/query_test.c query/place_test.c
          mover/bounce_test.c mover/inputs_test.c mover/ride_test.c
          mover/row_test.c mover/triggers_test.c query/filter_test.c mover/fly_test.c
          scene/bodies_test.c mover/crowd_test.c
          mover/promise_test.c mover/push_test.c mover/round_test.c mover/snag_test.c mover/step_test.c mover/trace_test.c mover/walk_test.c
  LIBRARIES slidebox_crowd slidebox_promises)
sb_add_test(jostle SOURCES jostle_test.c LIBRARIES slidebox_audit)
