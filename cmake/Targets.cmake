# What every library and program of the project has in common.

set(CMAKE_C_STANDARD 17)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

# Fused multiply-adds round differently from one processor to the next, so they stay off. Nothing
# reads errno after sqrt, which can then be one instruction.
add_compile_options(-ffp-contract=off -fno-math-errno)
add_compile_options(-Wall -Wextra -Wshadow -Wconversion -Wformat=2 -Wvla
                    -Wno-missing-field-initializers
                    "$<$<COMPILE_LANGUAGE:C>:-Wstrict-prototypes;-Wmissing-prototypes>")
add_compile_definitions(_DEFAULT_SOURCE SB_VERSION="${PROJECT_VERSION}")
# Private headers are named from the top: "core/world/world.h".
include_directories(${PROJECT_SOURCE_DIR})

if(MINGW)
  # C99's printf, with %zu. GCC would check our formats against Microsoft's older one.
  add_compile_definitions(__USE_MINGW_ANSI_STDIO=1)
  add_compile_options(-Wno-format)
  # Its isfinite and signbit convert to float in a branch that is never taken.
  add_compile_options(-Wno-float-conversion)
endif()

# Asserts are on wherever the tests are built, and off in a release.
if(SLIDEBOX_TESTS)
  add_compile_options(-UNDEBUG)
endif()
if(SLIDEBOX_WERROR)
  add_compile_options(-Werror)
endif()
if(SLIDEBOX_SANITIZE)
  add_compile_options(-fsanitize=${SLIDEBOX_SANITIZE} -fno-sanitize-recover=all
                      -fno-omit-frame-pointer -g1)
  add_link_options(-fsanitize=${SLIDEBOX_SANITIZE})
endif()
if(SLIDEBOX_FUZZ)
  add_compile_options($<$<COMPILE_LANGUAGE:C>:-fsanitize=fuzzer-no-link>)
endif()

# An installed library: the target slidebox_NAME, known to users as slidebox::NAME and to
# pkg-config as slidebox-NAME. Its public headers are those in ./include.
function(sb_add_library name)
  cmake_parse_arguments(ARG "" "DESCRIPTION;PC_REQUIRES;PC_LIBS" "SOURCES" ${ARGN})
  add_library(slidebox_${name} STATIC ${ARG_SOURCES})
  add_library(slidebox::${name} ALIAS slidebox_${name})
  set_target_properties(slidebox_${name} PROPERTIES EXPORT_NAME ${name} OUTPUT_NAME slidebox-${name})
  target_include_directories(slidebox_${name} PUBLIC
    $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>
    $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)

  file(RELATIVE_PATH pc_to_prefix ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_PREFIX})
  configure_file(${PROJECT_SOURCE_DIR}/cmake/library.pc.in slidebox-${name}.pc @ONLY)
  install(TARGETS slidebox_${name} EXPORT slidebox)
  install(DIRECTORY include/ TYPE INCLUDE)
  install(FILES ${CMAKE_CURRENT_BINARY_DIR}/slidebox-${name}.pc
          DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
endfunction()

# Makes slidebox::NAME_shared of a library's objects, at the top of the build folder. It exports the
# functions that the headers in ./include declare. The arguments are those of target_link_libraries.
# Without SLIDEBOX_SHARED it is built only when asked for, and is not installed.
function(sb_add_shared_library name)
  if(CMAKE_SYSTEM_PROCESSOR STREQUAL wasm32)
    return()
  endif()
  set(target slidebox_${name}_shared)
  add_library(${target} SHARED $<TARGET_OBJECTS:slidebox_${name}>)
  add_library(slidebox::${name}_shared ALIAS ${target})
  add_dependencies(${target} slidebox_${name})
  target_link_libraries(${target} ${ARGN})
  target_include_directories(${target} INTERFACE
    $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>
    $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
  # Structs may grow with each minor version.
  set_target_properties(${target} PROPERTIES
    EXPORT_NAME ${name}_shared OUTPUT_NAME slidebox-${name} LINKER_LANGUAGE C
    SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR}
    LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR} RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
  sb_export_public_functions(${target})
  if(MINGW)
    # The DLL needs no other beside it.
    set_target_properties(${target} PROPERTIES PREFIX "")
    target_link_options(${target} PRIVATE -static-libgcc)
  endif()
  if(SLIDEBOX_SHARED)
    install(TARGETS ${target} EXPORT slidebox)
  else()
    set_target_properties(${target} PROPERTIES EXCLUDE_FROM_ALL ON)
  endif()
endfunction()

function(sb_export_public_functions target)
  file(GLOB headers include/*.h)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${headers})
  set(names "")
  foreach(header IN LISTS headers)
    file(READ ${header} text)
    string(REGEX REPLACE "(//|typedef )[^\n]*" "" text "${text}")
    string(REGEX MATCHALL "sb_[a-z0-9_]+\\(" found "${text}")
    list(APPEND names ${found})
  endforeach()
  string(REPLACE "(" "" names "${names}")

  set(list ${CMAKE_CURRENT_BINARY_DIR}/${target}.def)
  if(WIN32)
    list(JOIN names "\n" names)
    file(CONFIGURE OUTPUT ${list} CONTENT "EXPORTS\n@names@\n")
    target_sources(${target} PRIVATE ${list})
  elseif(APPLE)
    list(JOIN names "\n_" names)
    file(CONFIGURE OUTPUT ${list} CONTENT "_@names@\n")
    target_link_options(${target} PRIVATE LINKER:-exported_symbols_list,${list})
  else()
    file(CONFIGURE OUTPUT ${list} CONTENT "{ global: @names@; local: *; };\n")
    target_link_options(${target} PRIVATE LINKER:--version-script,${list} LINKER:--no-undefined)
  endif()
  set_target_properties(${target} PROPERTIES LINK_DEPENDS ${list})
endfunction()

# An installed program, left at the top of the build folder.
function(sb_add_program name)
  add_executable(${name} ${ARGN})
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
  install(TARGETS ${name})
endfunction()
