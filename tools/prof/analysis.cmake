# prof_analysis: reading, comparing, merging and converting profiles.

add_custom_command(OUTPUT pprof.pb-c.c pprof.pb-c.h VERBATIM
  COMMAND ${PROF_PROTOC_C} --c_out=. -I${CMAKE_CURRENT_SOURCE_DIR}/formats pprof.proto
  DEPENDS formats/pprof.proto)

set(scripts elements.js model.js flame.js rows.js latency.js changes.js counts.js page.js)
list(TRANSFORM scripts PREPEND page/ OUTPUT_VARIABLE script_paths)
add_custom_command(OUTPUT page.c VERBATIM
  COMMAND ${CMAKE_COMMAND} -DOUTPUT=page.c "-DSCRIPTS=${scripts}"
    -P ${CMAKE_CURRENT_SOURCE_DIR}/page/embed.cmake
  DEPENDS page/embed.cmake page/page.css ${script_paths})

add_library(prof_analysis STATIC
  callers.c catalog.c comparison.c comparison_json.c comparison_table.c configuration.c document.c
  fields.c filter.c merger.c noise.c pipeline_sum.c reader.c reader_pipeline.c report_views.c
  tally.c
  formats/csv.c formats/folded.c formats/pprof.c formats/printable.c formats/speedscope.c
  formats/tvm.c
  ${CMAKE_CURRENT_BINARY_DIR}/page.c ${CMAKE_CURRENT_BINARY_DIR}/pprof.pb-c.c)
target_include_directories(prof_analysis SYSTEM
  PUBLIC ${PROF_JANSSON_INCLUDE} PRIVATE ${PROF_PROTOBUF_C_INCLUDE} ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(prof_analysis
  PUBLIC prof_command_base ${PROF_JANSSON} PRIVATE ${PROF_PROTOBUF_C} ZLIB::ZLIB m)

# test/formats/fuzz.test links this with libFuzzer. Compiling it here keeps it from rotting.
if(PROF_BUILD_TESTS)
  add_library(prof_fuzz_target OBJECT fuzz.c)
  target_link_libraries(prof_fuzz_target PRIVATE prof_analysis)
endif()
