// Lua's registry, keyed by the addresses of constants.
#ifndef THUD_BINDING_REGISTRY_H
#define THUD_BINDING_REGISTRY_H

#include "binding/compat.h"

// Pushes the value, and returns its type.
static inline int registry_get(lua_State *L, const void *key) {
    lua_pushlightuserdata(L, (void *)key);
    return raw_get(L, LUA_REGISTRYINDEX);
}

// Pops the value.
static inline void registry_set(lua_State *L, const void *key) {
    lua_pushlightuserdata(L, (void *)key);
    lua_insert(L, -2);
    lua_rawset(L, LUA_REGISTRYINDEX);
}

#endif
