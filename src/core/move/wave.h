// Until they step, the boxes or hulls of a wave that was spawned near a point cannot be told from
// a wall of crates. Leaving such a wall would take a search through them all, and might end on top
// of it. So a body among them waits for a step, by when each has shown what it is.
#ifndef THUD_MOVE_WAVE_H
#define THUD_MOVE_WAVE_H

#include "world/characters.h"

// Whether the items around a character may be a wave that has yet to take its first step.
ALWAYS_INLINE bool may_be_in_new_wave(const World *world, ItemId id) {
    return !(world->proxies[id].flags & ITEM_SETTLED) ||
           world_character(world, id)->has_new_neighbour;
}

// One that is scattering from a heap may also leap into a wave that is not yet its neighbour.
ALWAYS_INLINE bool may_meet_new_wave(const World *world, ItemId id) {
    const Character *memory = world_character(world, id);
    return memory->items_known != world->items_added &&
           (memory->was_jostled || may_be_in_new_wave(world, id));
}

typedef enum Manner {
    MANNER_USUAL,
    MANNER_WAITS, // its step changes nothing, so the next catches up
    // It takes those that have come since its last step for characters. If it waited for them too,
    // nobody would ever leave a spawner that makes a few in each frame.
    MANNER_MINGLES,
} Manner;

// For a character that may meet one. The answer depends only on the characters that meet `*seen`.
Manner thud_choose_manner(QueryContext *context, ItemId id, Aabb *seen);

#endif
