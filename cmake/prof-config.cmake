# find_package(prof) reads this from PREFIX/lib/cmake/prof. It gives prof_instrument() and:
#
#   prof::header          the folder of prof.h, for targets that are not instrumented
#   prof::plugin          libprof.so
#   prof::runtime         the shared runtime, to link it rather than have it loaded at start
#   prof::runtime_static  the static runtime, which -static needs

if(NOT TARGET prof::plugin)
  get_filename_component(_prof_prefix "${CMAKE_CURRENT_LIST_DIR}" REALPATH)
  get_filename_component(_prof_prefix "${_prof_prefix}/../../.." ABSOLUTE)
  file(GLOB _prof_files "${_prof_prefix}/lib/libprof.so" "${_prof_prefix}/lib/libprof/*.so")

  add_library(prof::header INTERFACE IMPORTED GLOBAL)
  set_target_properties(prof::header PROPERTIES
    INTERFACE_INCLUDE_DIRECTORIES "${_prof_prefix}/include")

  add_library(prof::plugin MODULE IMPORTED GLOBAL)
  set_target_properties(prof::plugin PROPERTIES
    IMPORTED_LOCATION "${_prof_prefix}/lib/libprof.so"
    PROF_DIGEST @prof_digest@
    PROF_FILES "${_prof_files}")

  add_library(prof::runtime SHARED IMPORTED GLOBAL)
  set_target_properties(prof::runtime PROPERTIES
    IMPORTED_LOCATION "${_prof_prefix}/lib/libprof_rt.so.1"
    INTERFACE_LINK_LIBRARIES prof::header)

  add_library(prof::runtime_static STATIC IMPORTED GLOBAL)
  set_target_properties(prof::runtime_static PROPERTIES
    IMPORTED_LOCATION "${_prof_prefix}/lib/libprof_rt.a"
    INTERFACE_LINK_LIBRARIES prof::header)

  unset(_prof_files)
  unset(_prof_prefix)
endif()

include("${CMAKE_CURRENT_LIST_DIR}/instrument.cmake")
