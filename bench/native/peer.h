// What the wrappers of both peers share.
#ifndef THUD_BENCH_PEER_H
#define THUD_BENCH_PEER_H

#include "binding/compat.h"

// Comparing the metatable with an upvalue is the quickest safe check, so the peers get it.
static inline void *peer_self(lua_State *L) {
    if (!lua_getmetatable(L, 1) || !lua_rawequal(L, -1, lua_upvalueindex(1)))
        luaL_argerror(L, 1, "wrong type");
    lua_pop(L, 1);
    return lua_touserdata(L, 1);
}

// Pushes a module whose `new` is `constructor`. Each function has the class as its upvalue.
static inline void peer_open(lua_State *L, lua_CFunction constructor, const luaL_Reg *methods) {
    lua_newtable(L);
    lua_newtable(L);
    for (; methods->name; methods++) {
        lua_pushvalue(L, -1);
        lua_pushcclosure(L, methods->func, 1);
        lua_setfield(L, -2, methods->name);
    }
    lua_pushvalue(L, -1);
    lua_setfield(L, -2, "__index");
    lua_pushcclosure(L, constructor, 1);
    lua_setfield(L, -2, "new");
}

#endif
