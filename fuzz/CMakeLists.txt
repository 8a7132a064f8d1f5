# libFuzzer targets, one for each parser. scripts/fuzz builds and runs them.
foreach(parser obj stl raw baked gltf)
  add_executable(fuzz_${parser} ${parser}.c harness.c)
  target_link_libraries(fuzz_${parser} PRIVATE thud_core -fsanitize=fuzzer)
endforeach()
