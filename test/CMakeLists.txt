# Builds the unit tests, and writes test/run in the build folder, which runs lit against that folder.

find_program(PROF_PYTHON python3 HINTS /usr/bin)
find_program(PROF_LLVM_CONFIG NAMES llvm-config-19 llvm-config)
if(PROF_LLVM_CONFIG)
  execute_process(COMMAND ${PROF_LLVM_CONFIG} --prefix
    OUTPUT_VARIABLE llvm_prefix OUTPUT_STRIP_TRAILING_WHITESPACE)
  find_file(PROF_LIT NAMES lit.py lit HINTS ${llvm_prefix}/build/utils/lit ${llvm_prefix}/bin)
endif()
if(NOT PROF_PYTHON OR NOT PROF_LIT)
  message(STATUS "libprof: no tests, which need python3 and llvm-19-tools")
  return()
endif()

file(CONFIGURE OUTPUT lit-command @ONLY CONTENT [[
#!/bin/sh
exec '@PROF_PYTHON@' '@PROF_LIT@' --param build='@PROJECT_BINARY_DIR@' \
  --param llvm='@llvm_prefix@' --verbose --show-flakypass "$@"
]])
file(GENERATE OUTPUT run INPUT ${CMAKE_CURRENT_BINARY_DIR}/lit-command
  FILE_PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE)

set(libraries m)
foreach(library prof_runtime_core prof_profile prof_policy)
  if(TARGET ${library})
    list(PREPEND libraries ${library})
  endif()
endforeach()

file(GLOB sources CONFIGURE_DEPENDS unit/*.c)
foreach(source ${sources})
  get_filename_component(name ${source} NAME_WE)
  add_executable(unit_${name} ${source})
  target_link_libraries(unit_${name} PRIVATE ${libraries})
  set_target_properties(unit_${name} PROPERTIES
    OUTPUT_NAME ${name} RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/unit)
endforeach()

add_test(NAME lit COMMAND ${CMAKE_CURRENT_BINARY_DIR}/run ${CMAKE_CURRENT_SOURCE_DIR})
