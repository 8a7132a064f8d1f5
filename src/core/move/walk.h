// The character controller. For both movers the item is convex: see world_is_convex.
#ifndef THUD_MOVE_WALK_H
#define THUD_MOVE_WALK_H

#include "move/move.h"

// The most triangles and solids that may be within a step of the item. Beyond it: STATUS_TOO_LARGE.
enum { MAX_OBSTACLES = 1 << 18 };

Status world_walk(World *world, ItemId id, Vec3 motion, MoveResult *result);

// With no ground rules: what it hits is ground, wall or ceiling by its normal alone.
Status world_slide(World *world, ItemId id, Vec3 motion, MoveResult *result);

#endif
