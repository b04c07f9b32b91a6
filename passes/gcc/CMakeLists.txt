# Builds lib/libprof/gcc-N.so for each GCC whose plugin headers are installed.

set(PROF_GCC_VERSIONS "" CACHE STRING "Major versions of GCC to build passes for; empty for all")

# A cross compiler's passes are named gcc-N-TRIPLE.so, which is what the loader looks for.
function(prof_add_gcc_passes driver)
  execute_process(COMMAND ${driver} -print-file-name=plugin/include/gcc-plugin.h
    OUTPUT_VARIABLE header OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
  if(NOT IS_ABSOLUTE "${header}")
    return()
  endif()
  get_filename_component(headers ${header} DIRECTORY)
  file(STRINGS ${headers}/plugin-version.h major REGEX "define GCCPLUGIN_VERSION_MAJOR")
  string(REGEX MATCH "[0-9]+" major "${major}")
  prof_is_version_wanted(is_wanted gcc ${major})
  if(NOT is_wanted)
    return()
  endif()
  set(name gcc-${major})
  file(READ ${headers}/configargs.h configuration)
  if(configuration MATCHES "--host=([^ \"]+)")
    set(host ${CMAKE_MATCH_1})
    if(configuration MATCHES "--target=([^ \"]+)" AND NOT CMAKE_MATCH_1 STREQUAL host)
      string(APPEND name -${CMAKE_MATCH_1})
    endif()
  endif()
  if(TARGET prof_${name})
    return()
  endif()

  # GCC's headers need GMP's, which a compiler outside the system's folders has in its own prefix.
  get_filename_component(folder ${driver} DIRECTORY)
  find_path(gmp gmp.h HINTS ${folder}/../include NO_CACHE)
  if(NOT gmp)
    message(NOTICE "libprof: no passes for ${name}, whose headers need gmp.h (libgmp-dev)")
    return()
  endif()

  message(STATUS "libprof: passes for ${name}")
  add_library(prof_${name} MODULE ${sources})
  target_include_directories(prof_${name} SYSTEM PRIVATE ${headers})
  target_compile_options(prof_${name} PRIVATE $<$<COMPILE_LANGUAGE:CXX>:-fno-rtti -fno-exceptions>)
  target_compile_options(prof_${name} PRIVATE -idirafter${gmp})
  # GCC's headers have names such as tree.h and function.h too, so ours are found by quotes only.
  target_compile_options(prof_${name} PRIVATE
    -iquote${PROJECT_SOURCE_DIR}/passes/policy -iquote${PROJECT_SOURCE_DIR}/runtime)
  target_link_libraries(prof_${name} PRIVATE $<TARGET_FILE:prof_policy> ${CMAKE_DL_LIBS})
  add_dependencies(prof_${name} prof_policy)
  # GCC's headers take most of the time, so they are parsed once.
  set_target_properties(prof_${name} PROPERTIES
    UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0
    PREFIX "" OUTPUT_NAME ${name} LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/libprof
    CXX_VISIBILITY_PRESET hidden)
  install(TARGETS prof_${name} LIBRARY DESTINATION lib/libprof)
endfunction()

file(GLOB sources CONFIGURE_DEPENDS *.c *.cpp)
foreach(folder ${prof_compiler_folders})
  file(GLOB drivers ${folder}/gcc ${folder}/gcc-[0-9]* ${folder}/aarch64-*-gcc
    ${folder}/aarch64-*-gcc-[0-9]* ${folder}/x86_64-*-gcc ${folder}/x86_64-*-gcc-[0-9]*)
  list(FILTER drivers EXCLUDE REGEX "mingw|-elf-[^/]*$")
  foreach(driver ${drivers})
    prof_add_gcc_passes(${driver})
  endforeach()
endforeach()
