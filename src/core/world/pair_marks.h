// A search for pairs marks the items that will each look for their partners in the octrees.
#ifndef THUD_WORLD_PAIR_MARKS_H
#define THUD_WORLD_PAIR_MARKS_H

#include "world/world.h"

// Marks an item and lists it, unless it is marked already.
static inline Status pairs_mark(World *world, IdArray *ids, ItemId id) {
    if (world->spots[id].flags & SPOT_MARKED)
        return STATUS_OK;
    if (!array_push(&world->allocator, ids, id))
        return STATUS_NO_MEMORY;
    world->spots[id].flags |= SPOT_MARKED;
    return STATUS_OK;
}

// Clears their marks, and empties the list.
static inline void pairs_unmark(World *world, IdArray *ids) {
    for (size_t i = 0; i < ids->count; i++)
        world->spots[ids->items[i]].flags &= (uint8_t)~SPOT_MARKED;
    ids->count = 0;
}

#endif
