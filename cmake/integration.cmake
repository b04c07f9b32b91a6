# What other builds use to find libprof: the CMake package and the pkg-config files, which go into
# the build folder and the installation alike, and the same prof:: targets for FetchContent.

include(CMakePackageConfigHelpers)

set(package ${PROJECT_BINARY_DIR}/lib/cmake/prof)
configure_file(cmake/prof-config.cmake ${package}/prof-config.cmake @ONLY)
configure_file(cmake/instrument.cmake ${package}/instrument.cmake COPYONLY)
write_basic_package_version_file(${package}/prof-config-version.cmake
  COMPATIBILITY SameMinorVersion)
foreach(name prof prof-clang prof-clang-lto prof-gcc)
  configure_file(cmake/${name}.pc.in lib/pkgconfig/${name}.pc @ONLY)
endforeach()
install(DIRECTORY ${PROJECT_BINARY_DIR}/lib/cmake ${PROJECT_BINARY_DIR}/lib/pkgconfig
  DESTINATION lib)

add_library(prof_header INTERFACE)
target_include_directories(prof_header INTERFACE ${PROJECT_BINARY_DIR}/include)
add_library(prof::header ALIAS prof_header)
add_library(prof::plugin ALIAS prof_plugin)
add_library(prof::runtime ALIAS prof_rt)
target_link_libraries(prof_rt INTERFACE prof_header)

add_library(prof_runtime_static INTERFACE)
target_link_libraries(prof_runtime_static INTERFACE
  prof_header ${PROJECT_BINARY_DIR}/lib/libprof_rt.a)
add_dependencies(prof_runtime_static prof_rt_static)
add_library(prof::runtime_static ALIAS prof_runtime_static)

# Under Ninja, a target's objects wait for a custom target that it depends on, but not for the link
# of a library.
add_custom_target(prof_ready)
add_dependencies(prof_ready prof_plugin prof_rt ${prof_passes})
set_target_properties(prof_plugin PROPERTIES
  PROF_FILES ${PROJECT_BINARY_DIR}/lib/libprof.so
  PROF_DIGEST ${prof_digest}
  PROF_TARGETS prof_ready)
include(cmake/instrument.cmake)
