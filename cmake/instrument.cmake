# prof_instrument(TARGET [OPTIONS OPTION...]) compiles a target with libprof.
#
# Whoever includes this file has defined prof::plugin, with three properties: PROF_FILES, the files
# whose change makes objects stale; PROF_DIGEST, which changes with them, for compiler caches that
# see only the command line; and PROF_TARGETS, the targets that must be built first.

include_guard(GLOBAL)
cmake_policy(VERSION 3.21)

function(prof_instrument target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" OPTIONS)
  if(DEFINED arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "prof_instrument: unknown argument '${arg_UNPARSED_ARGUMENTS}'. "
      "Write prof_instrument(TARGET [OPTIONS OPTION...]).")
  endif()
  _prof_check_compilers()

  set(plugin $<TARGET_FILE:prof::plugin>)
  get_target_property(digest prof::plugin PROF_DIGEST)
  target_compile_definitions(${target} PRIVATE LIBPROF_PLUGIN=${digest})
  set(clang -fplugin=${plugin} -fpass-plugin=${plugin})
  set(gcc -fplugin=${plugin})
  _prof_expand_options(options "${CMAKE_CURRENT_SOURCE_DIR}" ${arg_OPTIONS})
  foreach(option IN LISTS options)
    # Only debug information tells Clang's passes whether a parameter in C is signed.
    if(option MATCHES "^[Qq][Uu][Ee][Rr][Yy][ \t]*=.*:[^:]*[<>][^:]*$")
      target_compile_options(${target} PRIVATE "$<$<COMPILE_LANG_AND_ID:C,Clang>:-g>")
    endif()
    # Only the names of blocks tell which Func a loop of Halide's bitcode computes.
    if(option MATCHES "^[Hh][Aa][Ll][Ii][Dd][Ee][ \t]*=")
      list(APPEND clang -fno-discard-value-names)
    endif()
    string(REPLACE ">" "$<ANGLE-R>" option "${option}")
    string(REPLACE "," "$<COMMA>" option "${option}")
    # SHELL: keeps CMake from dropping the repeated -Xclang.
    string(REGEX REPLACE "[\"\\]" "\\\\\\0" escaped "${option}")
    list(APPEND clang "SHELL:-Xclang -mllvm -Xclang \"-libprof=${escaped}\"")
    list(APPEND gcc "-fplugin-arg-libprof-${option}")
  endforeach()

  get_target_property(type ${target} TYPE)
  foreach(language C CXX Fortran)
    target_compile_options(${target} PRIVATE
      "$<$<COMPILE_LANG_AND_ID:${language},Clang>:${clang}>"
      "$<$<COMPILE_LANG_AND_ID:${language},GNU>:${gcc}>")
    # Under LTO, GCC runs the late pass in the link, which for a static library is its user's.
    if(type MATCHES "^(STATIC|OBJECT)_LIBRARY$")
      target_link_options(${target} INTERFACE
        "$<BUILD_INTERFACE:$<$<LINK_LANG_AND_ID:${language},GNU>:-fplugin=${plugin}>>")
    else()
      target_link_options(${target} PRIVATE "$<$<LINK_LANG_AND_ID:${language},GNU>:${gcc}>")
    endif()
  endforeach()
  target_include_directories(${target} SYSTEM PRIVATE
    $<TARGET_PROPERTY:prof::header,INTERFACE_INCLUDE_DIRECTORIES>)

  # Deferred, to see the sources and flags that are added after this call.
  cmake_language(EVAL CODE "cmake_language(DEFER DIRECTORY [[${CMAKE_SOURCE_DIR}]]
    CALL _prof_make_objects_depend [[${target}]])
    cmake_language(DEFER DIRECTORY [[${CMAKE_SOURCE_DIR}]]
    CALL _prof_leave_tokens_to_lld [[${target}]])")
endfunction()

# Puts the lines of each options=FILE on the command line, where builds and caches see a change.
# For the same reason, feedback=PROFILE names a copy that is called after its contents.
function(_prof_expand_options result folder)
  set(expanded "")
  foreach(option IN LISTS ARGN)
    string(STRIP "${option}" option)
    string(REGEX MATCH "^([A-Za-z]+)[ \t]*=[ \t]*(.+)" pair "${option}")
    string(TOLOWER "${CMAKE_MATCH_1}" name)
    string(REGEX REPLACE "^[\"'](.*)[\"']$" "\\1" value "${CMAKE_MATCH_2}")
    if(pair AND name MATCHES "^(options|feedback)$")
      get_filename_component(file "${value}" ABSOLUTE BASE_DIR "${folder}")
      if(NOT EXISTS "${file}" OR IS_DIRECTORY "${file}")
        message(FATAL_ERROR "prof_instrument: '${option}': there is no file ${file}")
      endif()
      set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${file}")
      if(name STREQUAL "options")
        get_filename_component(its_folder "${file}" DIRECTORY)
        file(STRINGS "${file}" lines REGEX "^[ \t]*[^# \t]" ENCODING UTF-8)
        list(TRANSFORM lines REPLACE "[ \t]#.*" "")
        _prof_expand_options(option "${its_folder}" ${lines})
      else()
        get_filename_component(its_name "${file}" NAME)
        file(SHA1 "${file}" digest)
        set(copy "${CMAKE_BINARY_DIR}/libprof-feedback/${digest}/${its_name}")
        configure_file("${file}" "${copy}" COPYONLY)
        set(option "feedback=${copy}")
      endif()
    endif()
    list(APPEND expanded ${option})
  endforeach()
  set(${result} ${expanded} PARENT_SCOPE)
endfunction()

function(_prof_check_compilers)
  foreach(language C CXX Fortran)
    set(id "${CMAKE_${language}_COMPILER_ID}")
    if(id AND NOT id MATCHES "^(Clang|GNU)$")
      message(WARNING "prof_instrument: ${language} sources are not profiled, as their compiler, "
        "${id}, is neither Clang nor GCC.")
    endif()
  endforeach()
endfunction()

# A variable as the target's own folder left it.
function(_prof_variable_of result target name)
  get_target_property(folder ${target} SOURCE_DIR)
  get_directory_property(value DIRECTORY "${folder}" DEFINITION ${name})
  set(${result} "${value}" PARENT_SCOPE)
endfunction()

# Whether the target, or for a static library the project's executables, will be linked by the lld
# of Clang's own version. The driver knows best, so it is asked, with the flags that choose a linker.
function(_prof_links_with_lld result target language)
  _prof_variable_of(compiler ${target} CMAKE_${language}_COMPILER)
  _prof_variable_of(version ${target} CMAKE_${language}_COMPILER_VERSION)
  string(REGEX MATCH "^[0-9]+" major "${version}")
  get_target_property(type ${target} TYPE)
  set(kind EXE)
  if(type MATCHES "^(SHARED|MODULE)_LIBRARY$")
    set(kind ${CMAKE_MATCH_1})
  endif()
  string(TOUPPER "${CMAKE_BUILD_TYPE}" config)
  set(flags "")
  foreach(name ${language}_FLAGS ${language}_FLAGS_${config} ${kind}_LINKER_FLAGS
      ${kind}_LINKER_FLAGS_${config})
    _prof_variable_of(value ${target} CMAKE_${name})
    string(APPEND flags " ${value}")
  endforeach()
  foreach(name LINK_FLAGS LINK_OPTIONS LINK_LIBRARIES)
    get_target_property(value ${target} ${name})
    list(FILTER value EXCLUDE REGEX "\\$<")
    string(APPEND flags " ${value}")
  endforeach()
  get_target_property(linker ${target} LINKER_TYPE)
  if(linker AND CMAKE_VERSION VERSION_GREATER_EQUAL 3.29)
    string(APPEND flags " ${CMAKE_${language}_USING_LINKER_${linker}}")
  endif()
  string(REGEX MATCHALL "(-fuse-ld|--ld-path)=[^ ;]+" choices "${flags}")
  execute_process(COMMAND ${compiler} ${choices} -Wl,--version OUTPUT_VARIABLE banner ERROR_QUIET)
  set(${result} FALSE PARENT_SCOPE)
  if(major GREATER_EQUAL 15 AND banner MATCHES "LLD ${major}\\.")
    set(${result} TRUE PARENT_SCOPE)
  endif()
endfunction()

# Under LTO, Clang inlines and vectorises in the link, so that is where tokens belong. Only lld can
# load the plugin. Without LTO, these flags do nothing.
function(_prof_leave_tokens_to_lld target)
  set(load "LINKER:--load-pass-plugin=$<TARGET_FILE:prof::plugin>")
  get_target_property(type ${target} TYPE)
  foreach(language C CXX)
    _prof_variable_of(id ${target} CMAKE_${language}_COMPILER_ID)
    if(NOT id STREQUAL "Clang")
      continue()
    endif()
    _prof_links_with_lld(has_lld ${target} ${language})
    if(NOT has_lld)
      continue()
    endif()
    target_compile_options(${target} PRIVATE
      "$<$<COMPILE_LANGUAGE:${language}>:SHELL:-Xclang -mllvm -Xclang -libprof-at-link>")
    if(type MATCHES "^(STATIC|OBJECT)_LIBRARY$")
      target_link_options(${target} INTERFACE "$<BUILD_INTERFACE:${load}>")
    else()
      target_link_options(${target} PRIVATE "${load}")
    endif()
  endforeach()
endfunction()

function(_prof_make_objects_depend target)
  get_target_property(inputs prof::plugin PROF_FILES)
  get_target_property(folder ${target} SOURCE_DIR)
  get_target_property(sources ${target} SOURCES)
  list(FILTER sources EXCLUDE REGEX "\\$<")
  foreach(source IN LISTS sources)
    get_filename_component(source "${source}" ABSOLUTE BASE_DIR "${folder}")
    set_property(SOURCE "${source}" TARGET_DIRECTORY ${target}
      APPEND PROPERTY OBJECT_DEPENDS ${inputs})
  endforeach()

  # That property holds for every target of the folder that compiles the same source.
  get_target_property(prerequisites prof::plugin PROF_TARGETS)
  if(NOT prerequisites)
    return()
  endif()
  add_dependencies(${target} ${prerequisites})
  get_directory_property(neighbours DIRECTORY "${folder}" BUILDSYSTEM_TARGETS)
  foreach(neighbour IN LISTS neighbours)
    get_target_property(theirs ${neighbour} SOURCES)
    foreach(source IN LISTS sources)
      if(source IN_LIST theirs)
        add_dependencies(${neighbour} ${prerequisites})
        break()
      endif()
    endforeach()
  endforeach()
endfunction()
