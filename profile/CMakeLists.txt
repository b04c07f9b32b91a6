# The command's copy. The runtime compiles these files too, so they use libc only, not even libm.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
add_library(prof_profile STATIC ${sources})
target_include_directories(prof_profile PUBLIC .)
