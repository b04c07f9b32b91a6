file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(prof_policy STATIC ${sources})
target_include_directories(prof_policy PUBLIC .)
target_link_libraries(prof_policy PUBLIC prof_abi PRIVATE stdc++)
