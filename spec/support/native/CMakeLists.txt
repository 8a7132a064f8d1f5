# The modules spec.support.heap, tables and threads. Only the specs use them, and they are never
# installed.
foreach(name heap tables threads)
  thud_build_module(spec_${name} spec/support ${name} ${name}.c)
endforeach()
target_sources(spec_tables PRIVATE ${PROJECT_SOURCE_DIR}/src/binding/array_part.c)
