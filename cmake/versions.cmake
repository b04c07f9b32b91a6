# The compilers that the passes know. Their interfaces change with every major version, so a newer
# one is left out: passes that did not compile would fail the whole build.
set(prof_oldest_llvm 14)
set(prof_newest_llvm 22)
set(prof_oldest_gcc 11)
set(prof_newest_gcc 15)

# Sets `result` to whether passes are to be built for that major version of llvm or gcc.
function(prof_is_version_wanted result family version)
  string(TOUPPER ${family} upper)
  set(${result} FALSE PARENT_SCOPE)
  if(PROF_${upper}_VERSIONS AND NOT version IN_LIST PROF_${upper}_VERSIONS)
    return()
  endif()
  get_property(has_said GLOBAL PROPERTY prof_left_out_${family}_${version})
  if(version GREATER prof_newest_${family} AND NOT has_said)
    message(NOTICE "libprof: no passes for ${upper} ${version}, which is too new: this release "
      "knows ${upper} ${prof_oldest_${family}} to ${prof_newest_${family}}")
    set_property(GLOBAL PROPERTY prof_left_out_${family}_${version} TRUE)
  elseif(version GREATER_EQUAL prof_oldest_${family} AND NOT has_said)
    set(${result} TRUE PARENT_SCOPE)
  endif()
endfunction()

# Where to look for compilers: beside those of this build, and then on the PATH.
string(REPLACE ":" ";" prof_compiler_folders "$ENV{PATH}")
foreach(language Fortran CXX C)
  get_filename_component(folder "${CMAKE_${language}_COMPILER}" DIRECTORY)
  list(PREPEND prof_compiler_folders ${folder})
endforeach()
list(REMOVE_DUPLICATES prof_compiler_folders)
