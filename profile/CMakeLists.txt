# Linked into the runtime, and so into every profiled program: libc only, not even libm.
add_library(prof_profile STATIC
  columns.c confidence.c counts.c functions.c json.c profile.c summary.c table.c text.c tree.c
  units.c view.c)
target_include_directories(prof_profile PUBLIC .)
