add_library(prof_plugin MODULE gcc.c llvm.c passes.c)
set_target_properties(prof_plugin PROPERTIES OUTPUT_NAME prof)
target_link_libraries(prof_plugin PRIVATE ${CMAKE_DL_LIBS})
install(TARGETS prof_plugin LIBRARY DESTINATION lib)
