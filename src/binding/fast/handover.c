// Hands lua/thud/fast what it needs. ffi.load will not do: LÖVE hides where it found the module.
#include "binding/fast/calls.h"
#include "binding/module.h"
#include "binding/shapes/shape.h"
#include "binding/state.h"

static void set_classes(lua_State *L, const char *field, const void *const *keys) {
    lua_newtable(L);
    for (int i = 0; keys[i]; i++) {
        registry_get(L, keys[i]);
        lua_rawseti(L, -2, i + 1);
    }
    lua_setfield(L, -2, field);
}

void open_fast_path(lua_State *L) {
    static const void *const shapes[] = {&sphere_kind,  &aabb_kind,        &obb_kind,
                                         &capsule_kind, &plane_kind,       &hull_kind,
                                         &mesh_kind,    &heightfield_kind, NULL};
    static const void *const arguments[] = {&vec3_type, &ray_type, NULL};
    if (!is_luajit(L))
        return;
    lua_newtable(L);
    lua_pushlightuserdata(L, (void *)&fast_calls);
    lua_setfield(L, -2, "calls");
    lua_pushstring(L, FastCalls_declaration());
    lua_setfield(L, -2, "calls_type");
    lua_pushstring(L, FastAnswer_declaration());
    lua_setfield(L, -2, "answer_type");
    set_classes(L, "shape_classes", shapes);
    set_classes(L, "argument_classes", arguments);
    lua_setfield(L, -2, "handover"); // init.lua takes it out again
}
