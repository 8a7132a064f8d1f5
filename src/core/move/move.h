// What the movers share: their result, and the memory of an item's last move.
#ifndef THUD_MOVE_MOVE_H
#define THUD_MOVE_MOVE_H

#include "world/world.h"

typedef struct MoveResult {
    Vec3 position;
    Touch ground, wall;
    ItemId ceiling;
} MoveResult;

// Moves the item, and remembers its wall, its ground and the ground's pose. It clamps the position
// to the range of coordinates. world_reserve_last_moves must have succeeded.
void move_finish(World *world, ItemId id, MoveResult *result);

// These two give NULL if there was none, or it has been removed. With a ground, its pose at the
// time is in world->last_moves[id].
const Touch *move_ground(const World *world, ItemId id);
const Touch *move_wall(const World *world, ItemId id);

#endif
