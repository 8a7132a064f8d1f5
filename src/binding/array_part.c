#include "binding/array_part.h"

#include <stdint.h>
#include <stdlib.h>

#include "binding/registry.h"

enum { SHORTEST_JOB = 12 };

// The probe reads four slots, and stays inside its table even if each element takes only a byte.
enum { PROBE_SIZE = 70, OTHER_PROBE_SIZE = 5 };

static const char is_direct_key[] = "direct tables";

// How a table begins. `limit` is the size of the array part, or less if Lua is caching a length.
typedef struct TableHead {
    void *next;
    unsigned char type, colour, flags, log_hash_size;
    unsigned limit;
    Slot *array;
} TableHead;

static ArrayPart find_part(lua_State *L, int index) {
    TableHead head;
    memcpy(&head, lua_topointer(L, index), sizeof head);
    return (ArrayPart){head.array, head.limit};
}

static ArrayPart push_table(lua_State *L, int size) {
    lua_createtable(L, size, 0);
    return find_part(L, -1);
}

// Only the address of the array is null for an empty table, and differs between two of one size.
// Pushes four tables; the last has PROBE_SIZE slots.
static bool is_head_as_expected(lua_State *L) {
    ArrayPart empty = push_table(L, 0), other = push_table(L, OTHER_PROBE_SIZE);
    ArrayPart twin = push_table(L, PROBE_SIZE), part = push_table(L, PROBE_SIZE);
    return empty.count == 0 && other.count == OTHER_PROBE_SIZE && part.count == PROBE_SIZE &&
           !empty.slots && twin.slots && part.slots && part.slots != twin.slots &&
           (uintptr_t)part.slots % _Alignof(Slot) == 0;
}

// For the table on top of the stack. A slot is written as these are read, so this covers both.
static bool are_slots_as_expected(lua_State *L) {
    const lua_Number number = (lua_Number)-0.1;
    const lua_Integer integer = -1234567;
    int table = lua_gettop(L);
    lua_pushboolean(L, false);
    lua_pushinteger(L, integer);
    lua_pushnumber(L, number);
    lua_pushvalue(L, table);
    for (int key = 4; key > 0; key--)
        lua_rawseti(L, table, key);
    ArrayPart part = find_part(L, table);
    Slot slots[4] = {slot_at(part, 0), slot_at(part, 1), slot_at(part, 2), slot_at(part, 3)};
    return slots[0].tag == TAG_FALSE && slots[1].tag == TAG_INTEGER &&
           slots[1].value.integer == integer && slots[2].tag == TAG_FLOAT &&
           slots[2].value.number == number && slots[3].tag == TAG_TABLE &&
           slots[3].value.object == lua_topointer(L, table);
}

bool array_parts_are_as_expected(lua_State *L) {
    int top = lua_gettop(L);
    bool are_as_expected = is_head_as_expected(L) && are_slots_as_expected(L);
    lua_settop(L, top);
    return are_as_expected;
}

void array_parts_open(lua_State *L) {
    const char *wish = getenv("THUD_DIRECT"); // NOLINT(concurrency-mt-unsafe): thud never sets it
    bool is_wanted = MAY_KNOW_ARRAY_PARTS && !(wish && strcmp(wish, "0") == 0);
    lua_pushboolean(L, is_wanted && array_parts_are_as_expected(L));
    registry_set(L, is_direct_key);
}

ArrayPart array_part_of(lua_State *L, int index, size_t length) {
    const ArrayPart none = {NULL, 0};
    if (!MAY_KNOW_ARRAY_PARTS || length < SHORTEST_JOB)
        return none;
    registry_get(L, is_direct_key);
    bool is_direct = lua_toboolean(L, -1);
    lua_pop(L, 1);
    return is_direct ? find_part(L, index) : none;
}
