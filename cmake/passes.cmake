# Treats the passes that were configured as a whole. Sets prof_passes, their targets, and
# prof_passes_names, such as llvm-19 and gcc-12.

set(prof_passes "")
set(prof_passes_names "")
foreach(family ${prof_families})
  get_directory_property(targets DIRECTORY passes/${family} BUILDSYSTEM_TARGETS)
  foreach(target ${targets})
    get_target_property(name ${target} OUTPUT_NAME)
    if(name MATCHES "^${family}-[0-9]")
      list(APPEND prof_passes ${target})
      list(APPEND prof_passes_names ${name})
    endif()
  endforeach()
endforeach()

# Says which of the installed compilers will not be able to profile, and what each lacks.
function(prof_report_missing_passes family driver package)
  foreach(version RANGE 11 40)
    unset(found)
    find_program(found ${driver}-${version} NO_CACHE)
    if(NOT found OR ${family}-${version} IN_LIST prof_passes_names)
      continue()
    endif()
    prof_is_version_wanted(is_wanted ${family} ${version})
    if(is_wanted)
      string(REPLACE N ${version} missing ${package})
      message(NOTICE "libprof: no passes for ${driver}-${version}, which need ${missing}")
    endif()
  endforeach()
endfunction()

if(llvm IN_LIST prof_families)
  prof_report_missing_passes(llvm clang llvm-N-dev)
endif()
if(gcc IN_LIST prof_families)
  prof_report_missing_passes(gcc gcc gcc-N-plugin-dev)
endif()
if(NOT prof_passes)
  message(WARNING "libprof: found no compiler's development files, so no program can be "
    "instrumented. Install llvm-N-dev for Clang N, or gcc-N-plugin-dev for GCC N.")
endif()

# Compiler caches and build systems do not see the passes that libprof.so loads. With a digest of
# their sources in it, it changes whenever they do. sccache does not see libprof.so either, so the
# CMake package and pkg-config put the digest on the command line.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS passes/*.c passes/*.cpp passes/*.h passes/*.hpp
  runtime/abi/*.h)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${sources})
set(digests "")
foreach(source IN LISTS sources)
  file(SHA256 ${source} digest)
  string(APPEND digests ${digest})
endforeach()
string(SHA256 prof_digest "${digests}")
string(SUBSTRING ${prof_digest} 0 16 prof_digest)
file(CONFIGURE OUTPUT passes_digest.c
  CONTENT "__attribute__((used)) static const char passes_digest[] = \"${prof_digest}\";\n")
target_sources(prof_plugin PRIVATE ${PROJECT_BINARY_DIR}/passes_digest.c)
