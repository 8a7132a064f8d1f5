// Shows the specs what the binding decides about Lua's tables, which no script can otherwise tell.
#include <stdint.h>

#include "binding/array_part.h"

THUD_EXPORT int luaopen_spec_support_tables(lua_State *L);

// The binding asks this only on Lua 5.4. Here the other versions stand in for an altered one.
static int are_as_expected(lua_State *L) {
    lua_pushboolean(L, array_parts_are_as_expected(L));
    return 1;
}

// How many of a table's elements a batch would reach directly.
static int direct_count(lua_State *L) {
    luaL_checktype(L, 1, LUA_TTABLE);
    lua_pushinteger(L, (lua_Integer)array_part_of(L, 1, SIZE_MAX).count);
    return 1;
}

int luaopen_spec_support_tables(lua_State *L) {
    static const luaL_Reg functions[] = {
        {"are_as_expected", are_as_expected}, {"direct_count", direct_count}, {NULL, NULL}};
    array_parts_open(L);
    lua_newtable(L);
    set_functions(L, functions);
    return 1;
}
