# What every subcommand stands on. `flags` and `run` need nothing more, so that a build without the
# libraries below can still profile.
add_library(prof_command_base STATIC command.c failure.c output.c)
target_include_directories(prof_command_base PUBLIC .)
target_link_libraries(prof_command_base PUBLIC prof_profile)

add_executable(prof_command compiler.c completion.c flags.c main.c run.c words.c)
set_target_properties(prof_command PROPERTIES
  OUTPUT_NAME prof RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
# The command uses only the policy's options, so it takes the library without the runtime's headers.
target_include_directories(prof_command PRIVATE ${PROJECT_SOURCE_DIR}/passes/policy)
target_link_libraries(prof_command PRIVATE prof_command_base $<TARGET_FILE:prof_policy>)
add_dependencies(prof_command prof_policy)

find_package(ZLIB QUIET)
find_path(PROF_JANSSON_INCLUDE jansson.h)
find_library(PROF_JANSSON jansson)
find_path(PROF_PROTOBUF_C_INCLUDE protobuf-c/protobuf-c.h)
find_library(PROF_PROTOBUF_C protobuf-c)
find_program(PROF_PROTOC_C protoc-c)
if(ZLIB_FOUND AND PROF_JANSSON_INCLUDE AND PROF_JANSSON AND PROF_PROTOBUF_C_INCLUDE
   AND PROF_PROTOBUF_C AND PROF_PROTOC_C)
  set(reads_profiles 1)
  include(analysis.cmake)
  target_sources(prof_command PRIVATE diff.c export.c html.c merge.c report.c)
  target_link_libraries(prof_command PRIVATE prof_analysis)
else()
  set(reads_profiles 0)
  message(NOTICE "libprof: prof will have only flags and run. To read profiles too, install "
    "libjansson-dev, libprotobuf-c-dev, protobuf-c-compiler and zlib1g-dev.")
endif()
target_compile_definitions(prof_command PRIVATE
  PROF_VERSION="${PROJECT_VERSION}" PROF_READS_PROFILES=${reads_profiles})

install(TARGETS prof_command RUNTIME DESTINATION bin)
file(GLOB manuals CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/docs/man/prof*.1)
install(FILES ${manuals} DESTINATION share/man/man1)

if(NOT CMAKE_CROSSCOMPILING)
  add_custom_command(TARGET prof_command POST_BUILD VERBATIM
    COMMAND prof_command completion bash -o prof.bash
    COMMAND prof_command completion zsh -o prof.zsh
    BYPRODUCTS prof.bash prof.zsh)
  install(FILES ${CMAKE_CURRENT_BINARY_DIR}/prof.bash
    DESTINATION share/bash-completion/completions RENAME prof)
  install(FILES ${CMAKE_CURRENT_BINARY_DIR}/prof.zsh
    DESTINATION share/zsh/vendor-completions RENAME _prof)
endif()
