# Settings for a build inside another project's, as by FetchContent. They hold in our folders only.

# Build passes only for the compilers that the project uses.
set(prof_families "")
set(PROF_LLVM_VERSIONS "" CACHE STRING "LLVM versions to build passes for")
set(PROF_GCC_VERSIONS "" CACHE STRING "Major versions of GCC to build passes for")
foreach(language C CXX Fortran)
  string(REGEX MATCH "^[0-9]+" major "${CMAKE_${language}_COMPILER_VERSION}")
  if(CMAKE_${language}_COMPILER_ID STREQUAL Clang)
    list(APPEND prof_families llvm)
    list(APPEND PROF_LLVM_VERSIONS ${major})
  elseif(CMAKE_${language}_COMPILER_ID STREQUAL GNU)
    list(APPEND prof_families gcc)
    list(APPEND PROF_GCC_VERSIONS ${major})
  endif()
endforeach()
list(REMOVE_DUPLICATES prof_families)
list(REMOVE_DUPLICATES PROF_LLVM_VERSIONS)

# The project's flags are not for us: a compiler cannot load a sanitised plugin, and a runtime built
# for debugging would distort what it measures.
set_directory_properties(PROPERTIES COMPILE_OPTIONS "" COMPILE_DEFINITIONS "" LINK_OPTIONS ""
  INCLUDE_DIRECTORIES "")
foreach(flags C_FLAGS CXX_FLAGS EXE_LINKER_FLAGS MODULE_LINKER_FLAGS SHARED_LINKER_FLAGS)
  string(REGEX REPLACE "(^| )(-Werror|-fsanitize|-flto|--coverage|-fprofile)[^ ]*" ""
    CMAKE_${flags} "${CMAKE_${flags}}")
endforeach()
add_compile_options(-O2)
set(CMAKE_INTERPROCEDURAL_OPTIMIZATION OFF)
set(CMAKE_UNITY_BUILD OFF)
set(CMAKE_C_EXTENSIONS ON)
set(CMAKE_CXX_EXTENSIONS ON)
set(CMAKE_DEBUG_POSTFIX "")

# Nothing is built unless a target needs it, and nothing joins the project's installation.
set_directory_properties(PROPERTIES EXCLUDE_FROM_ALL ON)
