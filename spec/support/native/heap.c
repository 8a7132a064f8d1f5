// Runs a spec in a Lua state of its own, whose allocator counts bytes and can be made to fail.
// thud draws on that allocator too, except on LuaJIT.
#include <stdlib.h>

#include <lualib.h>

#include "base/compiler.h"
#include "binding/compat.h"

THUD_EXPORT int luaopen_spec_support_heap(lua_State *L);

typedef struct Heap {
    size_t bytes, peak;
    lua_Integer to_grant, to_refuse, refused;
} Heap;

static bool grants_growth(Heap *heap) {
    if (heap->to_refuse == 0 || heap->to_grant-- > 0)
        return true;
    heap->to_refuse--;
    heap->refused++;
    return false;
}

static void *resize(void *context, void *block, size_t old_size, size_t new_size) {
    Heap *heap = context;
    size_t held = block ? old_size : 0;
    void *resized = NULL;
    if (new_size == 0)
        free(block);
    else if ((new_size > held && !grants_growth(heap)) || !(resized = realloc(block, new_size)))
        return NULL;
    heap->bytes += new_size - held;
    heap->peak = heap->bytes > heap->peak ? heap->bytes : heap->peak;
    return resized;
}

static Heap *heap_of(lua_State *L) {
    void *heap;
    if (lua_getallocf(L, &heap) != resize)
        luaL_error(L, "this works only inside heap.run");
    return heap;
}

// refuse(granted, refused): grants that many more requests, and then refuses that many.
// Returns how many were refused since the last call.
static int refuse(lua_State *L) {
    Heap *heap = heap_of(L);
    heap->to_grant = luaL_checkinteger(L, 1);
    heap->to_refuse = luaL_checkinteger(L, 2);
    lua_pushinteger(L, heap->refused);
    heap->refused = 0;
    return 1;
}

// The bytes in use, and the most that there have been since the last call.
static int usage(lua_State *L) {
    Heap *heap = heap_of(L);
    lua_pushnumber(L, (lua_Number)heap->bytes);
    lua_pushnumber(L, (lua_Number)heap->peak);
    heap->peak = heap->bytes;
    return 2;
}

// run(chunk, ...) gives the chunk those strings. Returns its error or nil, and the bytes that were
// still in use once the state had closed.
static int run(lua_State *L) {
    int count = lua_gettop(L);
    for (int i = 1; i <= count; i++)
        luaL_checkstring(L, i);
    Heap heap = {0};
    lua_State *inner = lua_newstate(resize, &heap);
    if (!inner)
        return luaL_error(L, "this Lua takes no allocator of ours");
    luaL_openlibs(inner);
    int status = luaL_loadstring(inner, lua_tostring(L, 1));
    for (int i = 2; i <= count && status == 0; i++)
        lua_pushstring(inner, lua_tostring(L, i));
    status = status ? status : lua_pcall(inner, count - 1, 0, 0);
    heap.to_refuse = 0;
    if (status)
        lua_pushstring(L, lua_isstring(inner, -1) ? lua_tostring(inner, -1) : "an error");
    else
        lua_pushnil(L);
    lua_close(inner);
    lua_pushnumber(L, (lua_Number)heap.bytes);
    return 2;
}

int luaopen_spec_support_heap(lua_State *L) {
    static const luaL_Reg functions[] = {
        {"run", run}, {"refuse", refuse}, {"usage", usage}, {NULL, NULL}};
    lua_newtable(L);
    set_functions(L, functions);
    return 1;
}
