// A wall clock and packed floats, which Lua 5.1 and LuaJIT lack.
#include <time.h>

#include "binding/compat.h"

static int wall_clock(lua_State *L) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    lua_pushnumber(L, (double)now.tv_sec + (double)now.tv_nsec * 1e-9);
    return 1;
}

static int pack_floats(lua_State *L) {
    luaL_checktype(L, 1, LUA_TTABLE);
    size_t count = raw_length(L, 1);
    float *floats = lua_newuserdata(L, count * sizeof(float));
    for (size_t i = 0; i < count; i++) {
        lua_rawgeti(L, 1, (int)i + 1);
        floats[i] = (float)lua_tonumber(L, -1);
        lua_pop(L, 1);
    }
    lua_pushlstring(L, (const char *)floats, count * sizeof(float));
    return 1;
}

int luaopen_bench_native_system(lua_State *L) {
    static const luaL_Reg functions[] = {
        {"wall_clock", wall_clock}, {"pack_floats", pack_floats}, {NULL, NULL}};
    lua_newtable(L);
    set_functions(L, functions);
    return 1;
}
