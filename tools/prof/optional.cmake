# How the command's optional libraries and its subcommands are declared.

# Looks for a library, with its header also in these subfolders, and sets PROF_HAS_NAME to 1 or 0.
# `-DPROF_NAME=OFF` builds without it. PACKAGE is what to install on Debian.
macro(prof_library name header library package)
  find_path(PROF_${name}_HEADERS ${header} PATH_SUFFIXES ${ARGN})
  find_library(PROF_${name} ${library})
  list(APPEND optional_libraries ${name})
  set(package_of_${name} "${package}")
  set(PROF_HAS_${name} 0)
  if(PROF_${name}_HEADERS AND PROF_${name})
    set(PROF_HAS_${name} 1)
  endif()
endmacro()

# Gives a target those of these libraries that were found.
function(prof_use target scope)
  foreach(library ${ARGN})
    if(PROF_HAS_${library})
      target_include_directories(${target} SYSTEM ${scope} ${PROF_${library}_HEADERS})
      target_link_libraries(${target} ${scope} ${PROF_${library}})
    endif()
  endforeach()
endfunction()

# Adds commands/NAME.c, which defines NAME_command, if all these libraries were found. Otherwise
# `prof NAME` says what to install. commands/main.c reads the list that this makes.
function(prof_subcommand name)
  set(missing "")
  foreach(library ${ARGN})
    if(NOT PROF_HAS_${library})
      list(APPEND missing "${package_of_${library}}")
    endif()
  endforeach()
  if(missing)
    list(JOIN missing " " missing)
    message(NOTICE "libprof: `prof ${name}` is left out. For it, install ${missing}.")
    set(subcommands "${subcommands}ABSENT(${name}, \"${missing}\")\n" PARENT_SCOPE)
  else()
    target_sources(prof_command PRIVATE commands/${name}.c)
    prof_use(prof_command PRIVATE ${ARGN})
    set(subcommands "${subcommands}PRESENT(${name})\n" PARENT_SCOPE)
  endif()
endfunction()
