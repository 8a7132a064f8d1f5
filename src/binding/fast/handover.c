// Hands lua/thud/fast what it needs. ffi.load will not do: LÖVE hides where it found the module.
#include "binding/fast/calls.h"
#include "binding/module.h"
#include "binding/state.h"
#include "binding/world/detector.h"

// Gives nil for a value that is not a world.
static int tables_of_world(lua_State *L) {
    if (!object_test(L, 1, &world_type))
        return push_miss(L);
    get_user_table(L, 1);
    return 1;
}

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
    static const void *const arguments[] = {&vec3_type, &ray_type, &detector_type, NULL};
    if (!is_luajit(L))
        return;
    lua_newtable(L);
    lua_pushlightuserdata(L, (void *)&fast_calls);
    lua_setfield(L, -2, "calls");
    lua_pushstring(L, FastCalls_declaration());
    lua_setfield(L, -2, "calls_type");
    lua_pushstring(L, FastAnswer_declaration());
    lua_setfield(L, -2, "answer_type");
    lua_pushcfunction(L, tables_of_world);
    lua_setfield(L, -2, "tables_of_world");
    registry_get(L, &world_type);
    lua_setfield(L, -2, "world_class");
    set_classes(L, "shape_classes", shapes);
    set_classes(L, "argument_classes", arguments);
    lua_setfield(L, -2, "handover"); // init.lua takes it out again
}
