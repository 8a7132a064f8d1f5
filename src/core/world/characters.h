// Which of a world's items are characters, and what holds for them all.
#ifndef THUD_WORLD_CHARACTERS_H
#define THUD_WORLD_CHARACTERS_H

#include "world/notices.h"

static inline bool world_is_character(const World *world, ItemId id) {
    return world->proxies[id].flags & ITEM_CHARACTER;
}

static inline const Character *world_character(const World *world, ItemId id) {
    return &world->characters.records[id].character;
}

static inline Character *world_edit_character(World *world, ItemId id) {
    ASSERT(world_is_character(world, id));
    return &world->characters.records[id].character;
}

// Comes after each change to the extent of an item's shape.
static inline void world_cover_extent(World *world, ItemId id) {
    if (world_is_character(world, id))
        world->characters.extent =
            aabb_merge(world->characters.extent, world->proxies[id].instance->extent);
}

// Leaves out the layers that hold only characters.
static inline LayerMask world_scenery_layers(const World *world, LayerMask layers) {
    for (LayerMask left = layers & world->characters.layers; left; left &= left - 1)
        if (world->characters.counts[lowest_bit(left)] ==
            world->layers[lowest_bit(left)].members.count)
            layers &= ~((LayerMask)1 << lowest_bit(left));
    return layers;
}

static inline Pose world_pose(const World *world, ItemId id) {
    const ItemProxy *proxy = &world->proxies[id];
    return (Pose){proxy->position, world->items[id].rotation, proxy->instance->scale};
}

// Makes room for `count` more characters, and delivers the notices. Call it before each step.
// `stepping` is an item that is sure to be enlisted next, or NO_ITEM.
Status thud_characters_prepare(World *world, size_t count, ItemId stepping);

// Makes an item a character, in the room that thud_characters_prepare made.
void thud_character_enlist(World *world, ItemId id);

// The world calls these as it changes an item.
void thud_characters_after_configure(World *world, ItemId id, bool is_replaced);
void thud_characters_before_remove(World *world, ItemId id);

void thud_characters_free(World *world);

#endif
