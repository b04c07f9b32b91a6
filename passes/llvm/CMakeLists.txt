# One library of passes for each LLVM whose development files are installed. None links against
# LLVM: the compiler that loads it supplies the symbols.
set(PROF_LLVM_VERSIONS "14;15;16;17;18;19;20;21;22" CACHE STRING "LLVM versions to build passes for")

file(GLOB sources CONFIGURE_DEPENDS *.cpp)

function(prof_add_llvm_passes version config)
  execute_process(COMMAND ${config} --includedir
    OUTPUT_VARIABLE headers OUTPUT_STRIP_TRAILING_WHITESPACE)
  if(NOT EXISTS ${headers}/llvm/IR/PassManager.h)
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

foreach(version ${PROF_LLVM_VERSIONS})
  find_program(PROF_LLVM_CONFIG_${version} NAMES llvm-config-${version})
  if(PROF_LLVM_CONFIG_${version})
    prof_add_llvm_passes(${version} ${PROF_LLVM_CONFIG_${version}})
  endif()
endforeach()
