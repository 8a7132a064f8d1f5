# The module spec.support.heap, which only the specs use. It is never installed.
add_library(spec_heap MODULE heap.c)
target_include_directories(spec_heap PRIVATE ${PROJECT_SOURCE_DIR}/src ${PROJECT_SOURCE_DIR}/src/core)
target_include_directories(spec_heap SYSTEM PRIVATE ${LUA_INCDIR})
target_link_libraries(spec_heap PRIVATE $<$<BOOL:${WIN32}>:${LUA_LIBRARY}>)
target_link_options(spec_heap PRIVATE "$<$<BOOL:${APPLE}>:SHELL:-undefined dynamic_lookup>")
set_target_properties(spec_heap PROPERTIES
  PREFIX "" OUTPUT_NAME heap LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/spec/support)
