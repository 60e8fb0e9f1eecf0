# A shared library cannot be linked without the sanitizers' runtime, which only programs get.
if(NOT SLIDEBOX_SANITIZE)
  add_custom_target(shared_libraries ALL DEPENDS slidebox_core_shared slidebox_client_shared)
  set(exports ${CMAKE_CURRENT_SOURCE_DIR}/exports.sh)
  add_test(NAME core_exports COMMAND ${exports} core $<TARGET_FILE:slidebox_core_shared>)
  add_test(NAME client_exports COMMAND ${exports} clients/c $<TARGET_FILE:slidebox_client_shared>)
  add_test(NAME core_math
           COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/math.sh $<TARGET_FILE:slidebox_core_shared>)
endif()
