file(GLOB sources CONFIGURE_DEPENDS *.c)
if(WIN32)
  list(APPEND sources system/windows.c)
  set(sockets -lws2_32)
else()
  list(APPEND sources system/posix.c)
  set(sockets "")
endif()
sb_add_library(client
  DESCRIPTION "A client for the slidebox collision server"
  PC_REQUIRES "slidebox-core ${SB_MSGPACK_MODULE_NAME}"
  PC_LIBS "${sockets}"
  SOURCES ${sources})
target_link_libraries(slidebox_client PUBLIC slidebox::core PRIVATE msgpack-c ${sockets})
sb_add_shared_library(client PUBLIC slidebox::core_shared PRIVATE msgpack-c ${sockets})

if(SLIDEBOX_PROGRAMS)
  add_executable(slidebox-demo examples/demo.c)
  target_link_libraries(slidebox-demo PRIVATE slidebox::client)
  add_executable(slidebox-client-bench examples/bench.c)
  target_link_libraries(slidebox-client-bench PRIVATE slidebox::client)
  set_target_properties(slidebox-demo slidebox-client-bench
    PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
endif()
