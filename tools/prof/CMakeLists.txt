add_executable(prof_command
  command.c compiler.c completion.c failure.c flags.c main.c output.c run.c words.c)
set_target_properties(prof_command PROPERTIES
  OUTPUT_NAME prof RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
target_compile_definitions(prof_command PRIVATE
  PROF_VERSION="${PROJECT_VERSION}" PROF_READS_PROFILES=0)
target_link_libraries(prof_command PRIVATE prof_policy prof_profile)
install(TARGETS prof_command RUNTIME DESTINATION bin)
