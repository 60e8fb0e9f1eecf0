sb_add_test(check SOURCES command_test.c falls_test.c pits_test.c promises_test.c site.c
                          spawns_test.c
            LIBRARIES slidebox_tools)
add_dependencies(test_check slidebox)
target_compile_definitions(test_check PRIVATE SB_PROGRAM="$<TARGET_FILE:slidebox>")
