find_package(PNG 1.6 QUIET)
if(NOT PNG_FOUND)
  message(STATUS "libpng was not found: thud will not read or write PNG files")
  return()
endif()

thud_add_module(png module.c heights.c ${PROJECT_SOURCE_DIR}/src/binding/state.c)
target_link_libraries(thud_png_module PRIVATE PNG::PNG)
