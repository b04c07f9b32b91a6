# `cpack` in the build folder makes a .deb and a tarball.

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_PACKAGE_NAME libprof)
set(CPACK_PACKAGE_VENDOR "The libprof authors")
set(CPACK_PACKAGE_CONTACT "The libprof authors" CACHE STRING "The maintainer named in the .deb")
set(CPACK_PACKAGE_DESCRIPTION
  "One flag for Clang or GCC tells where the wall-clock time of each pipeline
invocation went, across worker threads and devices.")
set(CPACK_PACKAGE_FILE_NAME libprof-${PROJECT_VERSION}-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_RESOURCE_FILE_LICENSE ${PROJECT_SOURCE_DIR}/LICENSE)
set(CPACK_STRIP_FILES ON)
set(CPACK_SOURCE_GENERATOR "")

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)

# Any one of the compilers that passes were built for is enough.
set(compilers ${prof_passes_names})
list(TRANSFORM compilers REPLACE "^llvm" clang)
list(SORT compilers COMPARE NATURAL ORDER DESCENDING)
list(JOIN compilers " | " CPACK_DEBIAN_PACKAGE_RECOMMENDS)

# Clang finds a bare libprof.so, and programs find the runtime, through the loader's cache.
file(CONFIGURE OUTPUT debian/triggers CONTENT "activate-noawait ldconfig\n")
set(CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA ${PROJECT_BINARY_DIR}/debian/triggers)

install(FILES LICENSE DESTINATION share/doc/libprof RENAME copyright)
include(CPack)
