# One library of passes for each LLVM whose development files are installed. None links against
# LLVM: the compiler that loads it supplies the symbols.
set(PROF_LLVM_VERSIONS "" CACHE STRING "Major versions of LLVM to build passes for; empty for all")

file(GLOB sources CONFIGURE_DEPENDS *.cpp)

function(prof_add_llvm_passes config)
  execute_process(COMMAND ${config} --version OUTPUT_VARIABLE version ERROR_QUIET)
  execute_process(COMMAND ${config} --includedir
    OUTPUT_VARIABLE headers OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
  string(REGEX MATCH "^[0-9]+" version "${version}")
  if(NOT version OR NOT EXISTS ${headers}/llvm/IR/PassManager.h)
    return()
  endif()
  prof_is_version_wanted(is_wanted llvm ${version})
  if(NOT is_wanted OR TARGET prof_llvm_${version})
    return()
  endif()
  message(STATUS "libprof: passes for LLVM ${version}")

  set(target prof_llvm_${version})
  add_library(${target} MODULE ${sources})
  target_include_directories(${target} SYSTEM PRIVATE ${headers})
  target_compile_options(${target} PRIVATE -fno-exceptions -fno-rtti
    $<$<CONFIG:RelWithDebInfo>:-O1 -g1>)
  target_link_libraries(${target} PRIVATE prof_policy ${CMAKE_DL_LIBS})
  # LLVM's headers take most of the time, so they are parsed once.
  set_target_properties(${target} PROPERTIES
    UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0
    VISIBILITY_INLINES_HIDDEN ON
    PREFIX "" OUTPUT_NAME llvm-${version}
    LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/libprof)
  install(TARGETS ${target} LIBRARY DESTINATION lib/libprof)
endfunction()

# Debian's is llvm-config-N, Alpine's llvmN-config, and that of most others has no number.
foreach(folder ${prof_compiler_folders})
  file(GLOB configs ${folder}/llvm-config ${folder}/llvm-config-[0-9]* ${folder}/llvm[0-9]*-config)
  foreach(config ${configs})
    prof_add_llvm_passes(${config})
  endforeach()
endforeach()
