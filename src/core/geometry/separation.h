#ifndef THUD_GEOMETRY_SEPARATION_H
#define THUD_GEOMETRY_SEPARATION_H

#include "math/vec3.h"

// How two convex sets stand to each other. Moving the first by -gap × normal leaves the two just
// touching, and no shorter move does.
typedef struct Separation {
    double gap;  // the distance, or minus the depth
    Vec3 normal; // unit, toward the first
    Vec3 point;  // on the second; the first's own is point + gap × normal
} Separation;

#endif
