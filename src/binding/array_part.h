// Reads and writes the array part of a Lua 5.4 table where it lies. Through the C API, each element
// costs two or three calls, which is half of a crowd's frame.
//
// This is the only code that knows anything of Lua's insides. Callers take from it what they can,
// and leave the rest, and every error, to the API.
#ifndef THUD_BINDING_ARRAY_PART_H
#define THUD_BINDING_ARRAY_PART_H

#include <string.h>

#include "base/compiler.h"
#include "binding/compat.h"

typedef struct Slot {
    union {
        lua_Number number;
        lua_Integer integer;
        const void *object;
    } value;
    unsigned char tag;
} Slot;

enum { TAG_FALSE = 1, TAG_INTEGER = 3, TAG_FLOAT = 19, TAG_TABLE = 69 };

// The values at the keys from 1 to `count`, which may be fewer than the table's length, or none.
// Valid until a key is added to the table, and so not across anything that can run Lua code.
typedef struct ArrayPart {
    Slot *slots;
    size_t count;
} ArrayPart;

// Whether the running Lua lays tables out as this file expects; a host may have altered it. It
// follows no pointer until it has shown what that is. May run out of memory.
bool array_parts_are_as_expected(lua_State *L);

// Decides whether array_part_of finds anything in this Lua state.
void array_parts_open(lua_State *L);

// Of the table at `index`, for a job of `length` elements. It is empty if that is too few to gain.
ArrayPart array_part_of(lua_State *L, int index, size_t length);

// Slots are copied as bytes, because Lua knows them by another type.
ALWAYS_INLINE Slot slot_at(ArrayPart part, size_t index) {
    Slot slot;
    memcpy(&slot.value, &part.slots[index].value, sizeof slot.value);
    memcpy(&slot.tag, &part.slots[index].tag, sizeof slot.tag);
    return slot;
}

// False if it holds something else.
ALWAYS_INLINE bool slot_to_number(Slot slot, double *number) {
    if (LIKELY(slot.tag == TAG_FLOAT))
        *number = slot.value.number;
    else if (slot.tag == TAG_INTEGER)
        *number = (lua_Number)slot.value.integer;
    else
        return false;
    return true;
}

// Not for a table or any other object, of which the collector would have to be told.
ALWAYS_INLINE void slot_set(ArrayPart part, size_t index, Slot slot) {
    memcpy(&part.slots[index].value, &slot.value, sizeof slot.value);
    memcpy(&part.slots[index].tag, &slot.tag, sizeof slot.tag);
}

#endif
