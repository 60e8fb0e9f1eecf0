file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.c)
list(FILTER sources EXCLUDE REGEX "^collide/fast/")
sb_add_library(core
  DESCRIPTION "The slidebox collision core and character mover"
  PC_LIBS -lm
  SOURCES ${sources} collide/fast/scalar.c)
target_link_libraries(slidebox_core PUBLIC m)
sb_add_shared_library(core PRIVATE m)

# Only the kernel's own file is built for its instruction set, so the library runs anywhere.
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64|amd64")
  target_sources(slidebox_core PRIVATE collide/fast/sse2.c collide/fast/avx2.c)
  set_source_files_properties(collide/fast/avx2.c PROPERTIES COMPILE_OPTIONS -mavx2)
  if(MINGW AND CMAKE_C_COMPILER_ID STREQUAL GNU)
    # GCC spills 32-byte vectors with aligned moves, but keeps this stack aligned only to 16 bytes
    # (its bug 54412). Debian's build is patched, and others may not be.
    set_property(SOURCE collide/fast/avx2.c APPEND
                 PROPERTY COMPILE_OPTIONS -Wa,-muse-unaligned-vector-move)
  endif()
elseif(CMAKE_SYSTEM_PROCESSOR MATCHES "aarch64|arm64")
  target_sources(slidebox_core PRIVATE collide/fast/neon.c)
elseif(CMAKE_SYSTEM_PROCESSOR MATCHES "wasm32")
  target_sources(slidebox_core PRIVATE collide/fast/simd128.c)
endif()
