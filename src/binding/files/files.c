#include "binding/files/files.h"

#include "binding/files/buffer.h"
#include "binding/module.h"
#include "binding/object.h"
#include "shape/heightfield.h"
#include "shape/mesh.h"

static void add_methods(lua_State *L, const ShapeKind *kind, const luaL_Reg *methods) {
    class_push_methods(L, kind);
    set_functions(L, methods);
    lua_pop(L, 1);
}

void open_files(lua_State *L) {
    buffer_class_define(L);
    add_methods(L, &mesh_kind, part_methods);
    add_methods(L, &mesh_kind, saving_methods);
    add_methods(L, &heightfield_kind, saving_methods);
    set_functions(L, model_file_functions);
    lua_getfield(L, -1, "heightfield");
    set_functions(L, height_map_functions);
    lua_pop(L, 1);
}
