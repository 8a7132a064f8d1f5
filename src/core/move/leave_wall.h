// Triangles have two sides, so the faces of a mesh's wall push a body whose middle is between them
// further in. Each function tells such a wall from a room. If it returns true, it has taken the
// middle out through the nearer face and gathered what is there; the rest is an ordinary push.
#ifndef THUD_MOVE_LEAVE_WALL_H
#define THUD_MOVE_LEAVE_WALL_H

#include "move/gather.h"

// No gap as narrow as the body's radius is a room. `nearer` is the deepest overlap.
bool leave_thin_wall(Body *body, const Obstacle *nearer);

// A thicker wall has to look like one in every way, as a mistake throws the body out of the level:
// it is closed, wound to face outward, under twice the body's width, and has ground beside it.
bool leave_closed_wall(Body *body);

// For a trapped body, whose head is through the top of a closed mesh that faces outward.
bool leave_low_block(Body *body, const Obstacle *deepest);

#endif
