// The depth of two cores that overlap or all but touch, by the expanding polytope algorithm (van
// den Bergen, "Proximity Queries and Penetration Depth Computation on 3D Game Objects", 2001).
#ifndef THUD_GEOMETRY_EPA_H
#define THUD_GEOMETRY_EPA_H

#include "geometry/gjk.h"
#include "geometry/separation.h"

// The gap is always the true one along the normal, so moving by it always separates the two. If
// the steps run out, as they can for round hulls that nearly coincide, a shorter way may exist.
Separation epa(const CorePair *pair, const Simplex *start);

#endif
