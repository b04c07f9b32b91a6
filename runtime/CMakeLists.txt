# The runtime lives in other people's processes: it links libc alone, and shows only libprof_*.
include(CheckCSourceCompiles)
check_c_source_compiles([[
#include <features.h>
#if !defined(__GLIBC__) || __GLIBC__ * 100 + __GLIBC_MINOR__ < 228
#error
#endif
int main(void) { return 0; }]] PROF_HAS_GLIBC)
if(NOT PROF_HAS_GLIBC)
  message(FATAL_ERROR "libprof needs glibc 2.28 or later. Its runtime is loaded by dlopen and keeps "
    "its token in static thread-local storage, which musl does not give to such a library.")
endif()

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.[cS] ../profile/*.c)
set(headers . include ../profile)
set(libc_parts pthread dl) # apart from libc before glibc 2.34, and empty since

# Its own allocator, streams, clock and system calls take the place of libc's; see base/libc/own.h.
file(GLOB libc_sources CONFIGURE_DEPENDS base/libc/*.c)
list(REMOVE_ITEM sources ${libc_sources})
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${libc_sources})
set(wraps)
foreach(source ${libc_sources})
  file(READ ${source} text)
  string(REGEX MATCHALL "OWN\\([a-z_0-9]+\\)" names "${text}")
  list(TRANSFORM names REPLACE "OWN\\((.*)\\)" "--wrap=\\1")
  list(APPEND wraps ${names})
endforeach()
list(REMOVE_DUPLICATES wraps)

# The shared library, the static one and the unit tests all take these objects.
add_library(prof_runtime_objects OBJECT ${sources})
add_library(prof_runtime_libc OBJECT ${libc_sources})
# The promised costs hold whatever the build type, and no call may go through lazy binding. --wrap
# needs machine code, and calls under their plain names: not __fprintf_chk or open64.
foreach(target prof_runtime_objects prof_runtime_libc)
  target_include_directories(${target} PRIVATE ${headers})
  target_compile_options(${target} PRIVATE $<$<COMPILE_LANGUAGE:C>:-O2 -fno-plt -fno-lto
    -ftls-model=initial-exec -Wp,-U_FORTIFY_SOURCE -U_FILE_OFFSET_BITS -U_TIME_BITS>)
endforeach()
# A library that is not marked for CET or BTI takes that protection from the program that loads it.
include(CheckSymbolExists)
check_symbol_exists(__x86_64__ "" PROF_IS_X86_64)
set(protection $<IF:$<BOOL:${PROF_IS_X86_64}>,-fcf-protection,-mbranch-protection=standard>)
target_compile_options(prof_runtime_objects PRIVATE ${protection})
target_compile_options(prof_runtime_libc PRIVATE ${protection})
set(objects $<TARGET_OBJECTS:prof_runtime_objects> $<TARGET_OBJECTS:prof_runtime_libc>)
set_source_files_properties(core/gate.c core/miss.c features/counters/feature.c
  PROPERTIES COMPILE_OPTIONS -mgeneral-regs-only)

add_library(prof_runtime_core STATIC EXCLUDE_FROM_ALL $<TARGET_OBJECTS:prof_runtime_objects>)
target_include_directories(prof_runtime_core PUBLIC ${headers})
target_link_libraries(prof_runtime_core PUBLIC ${libc_parts})

add_library(prof_rt SHARED ${objects})
list(JOIN wraps , wrap_options)
target_link_options(prof_rt PRIVATE LINKER:-z,nodelete LINKER:-z,now LINKER:-z,defs
  LINKER:${wrap_options})
target_link_libraries(prof_rt PRIVATE ${libc_parts})
set_target_properties(prof_rt PROPERTIES SOVERSION 1)

# For -static. One object with its inner names made local, so that none can clash with the
# program's. Instrumented code refers to it only weakly, which takes nothing from an archive, so
# libprof_rt.a is a linker script that asks for another of its symbols.
set(archive ${PROJECT_BINARY_DIR}/lib/libprof/libprof_rt_static.a)
add_custom_command(OUTPUT ${archive}
  COMMAND ${CMAKE_LINKER} -r ${wraps} -o runtime.o ${objects}
  COMMAND ${CMAKE_OBJCOPY} --localize-hidden runtime.o
  COMMAND ${CMAKE_COMMAND} -E make_directory ${PROJECT_BINARY_DIR}/lib/libprof
  COMMAND ${CMAKE_AR} rcs ${archive} runtime.o
  DEPENDS prof_runtime_objects prof_runtime_libc ${objects}
  COMMAND_EXPAND_LISTS VERBATIM)
add_custom_target(prof_rt_static ALL DEPENDS ${archive})
file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/lib/libprof_rt.a
  CONTENT "/* GNU ld script */\nEXTERN(libprof_start)\nINPUT(libprof/libprof_rt_static.a)\n")
set(public include/prof.h include/prof.hpp include/prof.f90)
foreach(file ${public})
  configure_file(${file} ${PROJECT_BINARY_DIR}/${file} COPYONLY)
endforeach()

install(TARGETS prof_rt LIBRARY DESTINATION lib)
install(FILES ${PROJECT_BINARY_DIR}/lib/libprof_rt.a DESTINATION lib)
install(FILES ${archive} DESTINATION lib/libprof)
install(FILES ${public} DESTINATION include)
install(FILES ${PROJECT_SOURCE_DIR}/docs/man/prof.h.3 DESTINATION share/man/man3)
install(FILES ${PROJECT_SOURCE_DIR}/docs/man/libprof.7 DESTINATION share/man/man7)
