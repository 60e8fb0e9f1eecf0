sb_add_test(parts
  SOURCES zone.c twin_test.c parts_test.c poses_test.c ray_batch_test.c
  LIBRARIES slidebox_promises test_failing_allocator)
