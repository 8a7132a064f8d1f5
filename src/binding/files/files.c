#include "binding/files/files.h"

#include "binding/files/buffer.h"
#include "binding/files/request.h"
#include "binding/module.h"
#include "binding/shapes/shape.h"
#include "binding/state.h"
#include "formats/disk/disk.h"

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

static Status encode_self(lua_State *L, ByteWriter *writer, FileError *error) {
    const Shape *shape = self_shape(L);
    if (shape->kind != &mesh_kind && shape->kind != &heightfield_kind)
        raise_expected(L, (Place){1, "self"}, 1, "a mesh or a heightfield");
    Status status = baked_write_shape(shape, writer);
    if (status != STATUS_OK)
        writer_free(writer);
    return status == STATUS_TOO_LARGE ? file_check_limit(error, UINT64_MAX, MAX_FILE_SIZE, "bytes")
                                      : status;
}

static int encode(lua_State *L) {
    lua_settop(L, 1);
    ByteWriter *writer = buffer_push(L);
    FileError error = {0};
    check_status(L, encode_self(L, writer, &error));
    buffer_push_string(L, writer);
    return 1;
}

static int save(lua_State *L) {
    Args args = args_begin(L, 2);
    const char *path = args_path(&args);
    ByteWriter *writer = buffer_push(L);
    FileError error = {0};
    Status status = encode_self(L, writer, &error);
    if (status == STATUS_OK)
        status = disk_replace(path, writer_bytes(writer), &error);
    writer_free(writer);
    if (status != STATUS_OK)
        return push_file_failure(L, path, status, &error);
    lua_pushboolean(L, true);
    return 1;
}

static void add_methods(lua_State *L, const ShapeKind *kind, const luaL_Reg *methods) {
    class_push_methods(L, kind);
    set_functions(L, methods);
    lua_pop(L, 1);
}

void open_files(lua_State *L) {
    static const luaL_Reg mesh_methods[] = {{"part", part}, {NULL, NULL}};
    static const luaL_Reg surface_methods[] = {{"encode", encode}, {"save", save}, {NULL, NULL}};
    buffer_class_define(L);
    add_methods(L, &mesh_kind, mesh_methods);
    add_methods(L, &mesh_kind, surface_methods);
    add_methods(L, &heightfield_kind, surface_methods);
    set_functions(L, model_file_functions);
    lua_getfield(L, -1, "heightfield");
    set_functions(L, height_map_functions);
    lua_pop(L, 1);
}
