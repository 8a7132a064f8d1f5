// Terrain following by two rays: one ahead and one down.
#ifndef THUD_MOVE_FOLLOW_H
#define THUD_MOVE_FOLLOW_H

#include "move/move.h"

enum { FOLLOW_GROUNDED = 1, FOLLOW_HIT_WALL = 2 };

// The item is convex: see world_is_convex.
Status world_follow(World *world, ItemId id, Vec3 motion, MoveResult *result);

typedef struct FollowOutcome {
    Vec3 position;
    int flags;
} FollowOutcome;

// What world_follow does for each item in turn. If it fails, none has moved.
Status world_follow_many(World *world, const ItemId *ids, const Points *motions,
                         FollowOutcome *outcomes);

#endif
