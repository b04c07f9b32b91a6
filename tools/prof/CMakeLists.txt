# The prof command. Each library is optional: a missing one disables the subcommands that need it,
# and `flags`, `run`, `completion` and `manual` need none.
include(optional.cmake)

prof_library(DWARF libdwarf.h dwarf libdwarf-dev libdwarf-2 libdwarf-0 libdwarf)
prof_library(ELF gelf.h elf libelf-dev)
prof_library(JANSSON jansson.h jansson libjansson-dev)
prof_library(LAPACKE lapacke.h lapacke liblapacke-dev)
prof_library(MICROHTTPD microhttpd.h microhttpd libmicrohttpd-dev)
prof_library(NCURSES curses.h ncursesw libncurses-dev)
prof_library(PROTOBUF_C protobuf-c/protobuf-c.h protobuf-c "libprotobuf-c-dev protobuf-c-compiler")
prof_library(Z zlib.h z zlib1g-dev)
find_program(PROF_PROTOC_C protoc-c)
if(NOT PROF_PROTOC_C)
  set(PROF_HAS_PROTOBUF_C 0)
endif()

# What every subcommand stands on.
add_library(prof_command_base STATIC
  support/command.c support/failure.c support/file_kind.c support/output.c support/process.c)
target_include_directories(prof_command_base PUBLIC .)
target_link_libraries(prof_command_base PUBLIC prof_profile)
foreach(library ${optional_libraries})
  target_compile_definitions(prof_command_base PUBLIC PROF_HAS_${library}=${PROF_HAS_${library}})
endforeach()
prof_use(prof_command_base PRIVATE Z)

add_executable(prof_command support/compiler.c support/words.c live/child.c live/destination.c
  commands/main.c commands/overwrite.c)
set_target_properties(prof_command PROPERTIES
  OUTPUT_NAME prof RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
# The command uses only the policy's options, so it takes the library without the runtime's headers.
target_include_directories(prof_command PRIVATE
  ${PROJECT_SOURCE_DIR}/passes/policy ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(prof_command PRIVATE prof_command_base $<TARGET_FILE:prof_policy>)
target_compile_definitions(prof_command PRIVATE PROF_VERSION="${PROJECT_VERSION}")
add_dependencies(prof_command prof_policy)
if(PROF_HAS_JANSSON AND PROF_HAS_Z)
  include(analysis.cmake)
  target_sources(prof_command PRIVATE commands/absent.c)
  target_link_libraries(prof_command PRIVATE prof_analysis)
endif()

# In the order of `prof --help`.
prof_subcommand(flags)
prof_subcommand(run)
prof_subcommand(report JANSSON Z)
prof_subcommand(top JANSSON Z NCURSES)
prof_subcommand(serve JANSSON Z MICROHTTPD PROTOBUF_C)
prof_subcommand(lines JANSSON Z DWARF ELF)
prof_subcommand(diff JANSSON Z)
prof_subcommand(merge JANSSON Z)
prof_subcommand(export JANSSON Z)
prof_subcommand(html JANSSON Z)
prof_subcommand(calibrate JANSSON Z)
prof_subcommand(roofline JANSSON Z)
prof_subcommand(estimate JANSSON Z)
prof_subcommand(learn JANSSON Z LAPACKE)
prof_subcommand(predict JANSSON Z)
prof_subcommand(completion)
prof_subcommand(manual)
file(GENERATE OUTPUT subcommands.inc CONTENT "${subcommands}")

install(TARGETS prof_command RUNTIME DESTINATION bin)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs/ DESTINATION share/doc/libprof PATTERN man EXCLUDE)
install(FILES ${PROJECT_SOURCE_DIR}/CHANGELOG.md DESTINATION share/doc/libprof)

if(NOT CMAKE_CROSSCOMPILING OR CMAKE_CROSSCOMPILING_EMULATOR)
  set(pages ${PROJECT_BINARY_DIR}/share/man/man1)
  add_custom_command(TARGET prof_command POST_BUILD VERBATIM
    COMMAND prof_command completion bash -o prof.bash
    COMMAND prof_command completion zsh -o prof.zsh
    COMMAND ${CMAKE_COMMAND} -E rm -rf ${pages}
    COMMAND ${CMAKE_COMMAND} -E make_directory ${pages}
    COMMAND prof_command manual --pages ${pages}
    BYPRODUCTS prof.bash prof.zsh)
  install(DIRECTORY ${pages} DESTINATION share/man)
  install(FILES ${CMAKE_CURRENT_BINARY_DIR}/prof.bash
    DESTINATION share/bash-completion/completions RENAME prof)
  install(FILES ${CMAKE_CURRENT_BINARY_DIR}/prof.zsh
    DESTINATION share/zsh/vendor-completions RENAME _prof)
endif()
