// The first part of a step. A body that walked here is never deep in anything, and a push frees it.
// One that was put here may be inside a wall, so its ways out are tried too, and the nearest wins.
#ifndef THUD_MOVE_LEAVE_WALL_H
#define THUD_MOVE_LEAVE_WALL_H

#include "move/body.h"

// It keeps the contract of push_out.
bool leave_walls(Body *body, bool walks);

#endif
