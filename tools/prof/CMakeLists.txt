# What every subcommand stands on. `flags` and `run` need nothing more, so that a build without the
# libraries below can still profile.
add_library(prof_command_base STATIC support/command.c support/failure.c support/output.c)
target_include_directories(prof_command_base PUBLIC .)
target_link_libraries(prof_command_base PUBLIC prof_profile)

add_executable(prof_command support/compiler.c support/words.c
  commands/completion.c commands/flags.c commands/main.c commands/run.c)
set_target_properties(prof_command PROPERTIES
  OUTPUT_NAME prof RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
# The command uses only the policy's options, so it takes the library without the runtime's headers.
target_include_directories(prof_command PRIVATE ${PROJECT_SOURCE_DIR}/passes/policy)
target_link_libraries(prof_command PRIVATE prof_command_base $<TARGET_FILE:prof_policy>)
add_dependencies(prof_command prof_policy)

set(missing "")
macro(need_library name header library package)
  find_path(PROF_${name}_INCLUDE ${header})
  find_library(PROF_${name} ${library})
  if(NOT PROF_${name}_INCLUDE OR NOT PROF_${name})
    string(APPEND missing " ${package}")
  endif()
endmacro()
need_library(DWARF libdwarf/libdwarf.h dwarf libdwarf-dev)
need_library(ELF gelf.h elf libelf-dev)
need_library(JANSSON jansson.h jansson libjansson-dev)
need_library(LAPACKE lapacke.h lapacke liblapacke-dev)
need_library(PROTOBUF_C protobuf-c/protobuf-c.h protobuf-c libprotobuf-c-dev)
need_library(Z zlib.h z zlib1g-dev)
find_program(PROF_PROTOC_C protoc-c)
if(NOT PROF_PROTOC_C)
  string(APPEND missing " protobuf-c-compiler")
endif()
if(NOT missing)
  set(reads_profiles 1)
  include(analysis.cmake)
  file(GLOB commands CONFIGURE_DEPENDS commands/*.c)
  target_sources(prof_command PRIVATE ${commands})
  target_link_libraries(prof_command PRIVATE prof_analysis)
else()
  set(reads_profiles 0)
  message(NOTICE "libprof: prof will have only flags and run. For the rest, install${missing}.")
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
