# Runs the real program and calls it, for the suites of its subcommands too.
add_library(test_program STATIC caller.c program.c)
target_link_libraries(test_program PUBLIC slidebox_server test_json test_support)
target_compile_definitions(test_program PRIVATE SB_PROGRAM="$<TARGET_FILE:slidebox>")
add_dependencies(test_program slidebox)

sb_add_test(server
  SOURCES colliding.c command.c connections.c limits.c memory.c monitoring.c queue.c quota.c reload.c stress.c
          tokens.c
  LIBRARIES test_program test_failing_allocator)
