// A bounded convex shape against one convex thing: a triangle in world space, or a solid, which is
// another convex shape or a half-space. The queries of shape/pairs.h are built from these.
#ifndef THUD_SHAPE_CONVEX_PAIRS_H
#define THUD_SHAPE_CONVEX_PAIRS_H

#include "geometry/separation.h"
#include "shape/pairs.h"

// False, and quickly, when the gap is more than `max_gap`. A gap within rounding of 0 is given as
// 0.
bool triangle_separation(const Shape *shape, const Vec3 corners[3], double max_gap,
                         Separation *separation);
bool solid_separation(const Shape *shape, const Shape *solid, double max_gap,
                      Separation *separation);

// Finds the first fraction of `motion`, at most `max_fraction`, at which the gap closes to
// `margin`. Starting that near gives 0 only if the motion closes it further, and merely grazing
// is a miss. The point is on the obstacle. `hit` is written only on a hit, with NO_TRIANGLE.
bool triangle_sweep(const Shape *moving, const Vec3 corners[3], Vec3 motion, double margin,
                    double max_fraction, SweepHit *hit);
bool solid_sweep(const Shape *moving, const Shape *solid, Vec3 motion, double margin,
                 double max_fraction, SweepHit *hit);

#endif
