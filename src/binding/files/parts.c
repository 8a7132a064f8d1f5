#include "shape/parts.h"
#include "binding/files/files.h"
#include "binding/shapes/shape.h"
#include "binding/state.h"
#include "shape/mesh.h"

// NULL if the triangle has no such name.
static const char *find_name(lua_State *L, uint32_t triangle, bool of_material, size_t *length) {
    const Parts *parts = mesh_details(self_shape_of_kind(L, &mesh_kind))->parts;
    PartRun run = parts_find(parts, triangle);
    uint32_t name = of_material ? run.material : run.object;
    *length = 0;
    return name == NO_NAME ? NULL : parts_name(parts, name, length);
}

// Pushing a string can first run a finaliser that refills the mesh, so the name is copied out.
static void push_part_name(lua_State *L, uint32_t triangle, bool of_material) {
    size_t room, length;
    find_name(L, triangle, of_material, &room);
    char *copy = scratch_push(L, room, 1);
    const char *text = find_name(L, triangle, of_material, &length);
    if (text && length <= room)
        lua_pushlstring(L, memcpy(copy, text, length), length);
    else
        lua_pushnil(L);
    scratch_keep(L, -2);
    lua_remove(L, -2);
}

static int part(lua_State *L) {
    uint32_t count = mesh_triangle_count(self_shape_of_kind(L, &mesh_kind));
    Args args = args_begin(L, 2);
    uint32_t triangle = (uint32_t)args_integer(&args, "triangle", 1, count) - 1;
    push_part_name(L, triangle, true);
    push_part_name(L, triangle, false);
    return 2;
}

const luaL_Reg part_methods[] = {{"part", part}, {NULL, NULL}};
