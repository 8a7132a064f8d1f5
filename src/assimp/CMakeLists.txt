find_package(assimp 5 CONFIG QUIET)
if(NOT assimp_FOUND)
  message(STATUS "Assimp was not found: thud will not read FBX, .x, Collada or Draco files")
  return()
endif()

# Modules do not link to each other, so this one has its own copy of the glue that it uses.
set(glue files/buffer.c files/side_files.c object.c state.c values.c)
list(TRANSFORM glue PREPEND ${PROJECT_SOURCE_DIR}/src/binding/)
file(GLOB sources CONFIGURE_DEPENDS *.c)
thud_add_module(assimp ${sources} ${glue})
target_link_libraries(thud_assimp_module PRIVATE assimp::assimp)
