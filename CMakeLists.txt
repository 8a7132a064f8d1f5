cmake_minimum_required(VERSION 3.16)
project(thud VERSION 0.1.0 LANGUAGES C)

set(LUA_INCDIR "" CACHE PATH "The folder that holds lua.h; searched for if empty")
set(LUA_LIBRARY "" CACHE FILEPATH "The Lua library to link, on Windows only")
set(LIBDIR lib/lua CACHE STRING "Where the C modules are installed")
set(LUADIR share/lua CACHE STRING "Where the Lua modules are installed")
set(THUD_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined")
option(THUD_WERROR "Treat warnings as errors" OFF)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

if(MSVC)
  add_compile_options(/W3 /fp:precise)
else()
  # With contraction, both neighbours of an edge can reject a ray that is aimed at it.
  add_compile_options(-ffp-contract=off -fno-math-errno)
  # Pairing up a vector's doubles makes loads wait on the two stores that they straddle.
  add_compile_options(-fno-tree-slp-vectorize $<$<PLATFORM_ID:Linux>:-fno-plt>)
  add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wvla)
  add_compile_options($<$<BOOL:${THUD_WERROR}>:-Werror>)
endif()
if(THUD_SANITIZE)
  add_compile_options(-fsanitize=${THUD_SANITIZE} -fno-sanitize-recover=all -g)
  add_link_options(-fsanitize=${THUD_SANITIZE})
endif()

# The core never sees Lua's include path, so the compiler keeps Lua out of it.
find_package(Threads REQUIRED)
file(GLOB_RECURSE core_sources CONFIGURE_DEPENDS src/core/*.c)
add_library(thud_core STATIC ${core_sources})
target_include_directories(thud_core PUBLIC src/core)
target_link_libraries(thud_core PUBLIC Threads::Threads $<$<BOOL:${UNIX}>:m>)

if(NOT LUA_INCDIR)
  find_package(Lua REQUIRED)
  set(LUA_INCDIR ${LUA_INCLUDE_DIR})
endif()

# Builds the Lua module thud.NAME. The host supplies Lua's symbols, except on Windows.
function(thud_add_module name)
  set(target thud_${name}_module)
  add_library(${target} MODULE ${ARGN})
  target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR}/src)
  target_include_directories(${target} SYSTEM PRIVATE ${LUA_INCDIR})
  target_link_libraries(${target} PRIVATE thud_core $<$<BOOL:${WIN32}>:${LUA_LIBRARY}>)
  target_link_options(${target} PRIVATE "$<$<BOOL:${APPLE}>:SHELL:-undefined dynamic_lookup>")
  set_target_properties(${target} PROPERTIES
    PREFIX "" OUTPUT_NAME ${name} LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/thud)
  install(TARGETS ${target} DESTINATION ${LIBDIR}/thud)
endfunction()

file(GLOB_RECURSE binding_sources CONFIGURE_DEPENDS src/binding/*.c)
thud_add_module(core ${binding_sources})
target_compile_definitions(thud_core_module PRIVATE THUD_VERSION="${PROJECT_VERSION}")
install(DIRECTORY lua/thud DESTINATION ${LUADIR})

# Each optional module skips itself when its library is missing.
file(GLOB optional_modules CONFIGURE_DEPENDS src/*/CMakeLists.txt)
foreach(list_file ${optional_modules})
  get_filename_component(folder ${list_file} DIRECTORY)
  add_subdirectory(${folder})
endforeach()

option(THUD_FUZZ "Build the libFuzzer targets; scripts/fuzz sets this" OFF)
if(THUD_FUZZ)
  add_subdirectory(fuzz)
endif()
