# What other builds use to find libprof: the CMake package and the pkg-config files, which go into
# the build folder and the installation alike, and the same prof:: targets for FetchContent.

include(CMakePackageConfigHelpers)

set(package ${PROJECT_BINARY_DIR}/lib/cmake/prof)
foreach(name prof-config.cmake instrument.cmake)
  configure_file(cmake/${name} ${package}/${name} COPYONLY)
endforeach()
write_basic_package_version_file(${package}/prof-config-version.cmake
  COMPATIBILITY SameMinorVersion)
foreach(name prof prof-clang prof-gcc)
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

set_target_properties(prof_plugin PROPERTIES
  PROF_FILES ${PROJECT_BINARY_DIR}/lib/libprof.so
  PROF_TARGETS "prof_plugin;prof_rt;${prof_passes}")
include(cmake/instrument.cmake)
