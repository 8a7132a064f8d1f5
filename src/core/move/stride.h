// The ground rules. A stride is a motion short enough to be taken as its three parts in turn: up,
// across and down.
#ifndef THUD_MOVE_STRIDE_H
#define THUD_MOVE_STRIDE_H

#include "move/footing.h"

// What a walk has come to so far.
typedef struct Gait {
    Footing footing;
    MoveResult met; // the wall and the ceiling
} Gait;

// The gait has no footing if the motion is upward.
void stride(Body *body, Gait *gait, Vec3 motion);

#endif
