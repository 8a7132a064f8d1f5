// Branch and bound over the tree of a mesh or heightfield.
#ifndef THUD_SHAPE_SURFACE_SEARCH_H
#define THUD_SHAPE_SURFACE_SEARCH_H

#include "shape/surface.h"

// The first member of a query's own state, which its functions are handed.
typedef struct SurfaceSearch {
    const Shape *surface;

    // No triangle in the world box scores less than this. INFINITY if none can score at all.
    double (*bound)(const struct SurfaceSearch *search, Aabb box);
    // May be NULL, and then the cutoff falls to the least bound of any leaf.
    TriangleVisitor *visit;
    // Boxes with a greater bound are skipped. The visitor lowers it.
    double cutoff;
} SurfaceSearch;

// Visits the most promising boxes first.
void surface_search(SurfaceSearch *search);

// For a search that stays within `box`, and is quicker without the tree if few triangles are there.
// If many are, the visitor sees some of them twice.
void surface_search_within(SurfaceSearch *search, Aabb box);

// The fraction of `motion` at which a point from `start` enters the box, or INFINITY.
double box_entry(Aabb box, Vec3 start, Vec3 motion);

#endif
