add_library(prof_plugin MODULE gcc.c llvm.c passes.c)
set_target_properties(prof_plugin PROPERTIES OUTPUT_NAME prof)
target_compile_definitions(prof_plugin PRIVATE
  NEWEST_GCC=${prof_newest_gcc} NEWEST_LLVM=${prof_newest_llvm})
target_link_libraries(prof_plugin PRIVATE ${CMAKE_DL_LIBS})
install(TARGETS prof_plugin LIBRARY DESTINATION lib)
