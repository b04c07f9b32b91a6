# prof_analysis: reading, comparing, merging and converting profiles.

# The other scripts stand on the first, and page.js starts them.
file(GLOB scripts CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/page page/*.js)
file(GLOB styles CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/page page/*.css)
list(REMOVE_ITEM scripts elements.js page.js)
list(REMOVE_ITEM styles page.css)
set(parts page.css ${styles} elements.js ${scripts} page.js)
list(TRANSFORM parts PREPEND page/ OUTPUT_VARIABLE part_paths)
add_custom_command(OUTPUT page_parts.c VERBATIM
  COMMAND ${CMAKE_COMMAND} -DOUTPUT=page_parts.c "-DPARTS=${parts}"
    -P ${CMAKE_CURRENT_SOURCE_DIR}/page/embed.cmake
  DEPENDS page/embed.cmake ${part_paths})

file(GLOB sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */*.c)
list(FILTER sources EXCLUDE REGEX "^(commands|support)/")
if(NOT PROF_HAS_DWARF OR NOT PROF_HAS_ELF)
  list(FILTER sources EXCLUDE REGEX "^lines/")
endif()
list(REMOVE_ITEM sources live/child.c live/destination.c) # every build has these
if(NOT PROF_HAS_NCURSES)
  list(REMOVE_ITEM sources live/top_screen.c)
endif()
if(NOT PROF_HAS_LAPACKE)
  list(REMOVE_ITEM sources learn/validation.c)
endif()
if(PROF_HAS_PROTOBUF_C)
  add_custom_command(OUTPUT pprof.pb-c.c pprof.pb-c.h VERBATIM
    COMMAND ${PROF_PROTOC_C} --c_out=. -I${CMAKE_CURRENT_SOURCE_DIR}/export pprof.proto
    DEPENDS export/pprof.proto)
  list(APPEND sources ${CMAKE_CURRENT_BINARY_DIR}/pprof.pb-c.c)
else()
  list(REMOVE_ITEM sources export/pprof.c)
endif()
add_library(prof_analysis STATIC support/catalog.c support/document.c support/fields.c ${sources}
  ${CMAKE_CURRENT_BINARY_DIR}/page_parts.c)
target_include_directories(prof_analysis SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(prof_analysis PUBLIC prof_command_base m)
prof_use(prof_analysis PUBLIC JANSSON)
prof_use(prof_analysis PRIVATE DWARF ELF LAPACKE NCURSES PROTOBUF_C Z)
# `prof lines` names functions as the passes name rows.
target_include_directories(prof_analysis PRIVATE ${PROJECT_SOURCE_DIR}/passes/policy)
target_link_libraries(prof_analysis PRIVATE $<TARGET_FILE:prof_policy> ${CMAKE_DL_LIBS})
add_dependencies(prof_analysis prof_policy)

# test/formats/fuzz.test links this with libFuzzer. Compiling it here keeps it from rotting.
if(PROF_BUILD_TESTS)
  add_library(prof_fuzz_target OBJECT ${PROJECT_SOURCE_DIR}/test/formats/Inputs/fuzz.c
    ${PROJECT_SOURCE_DIR}/test/log/Inputs/fuzz.c)
  target_link_libraries(prof_fuzz_target PRIVATE prof_analysis)
endif()
