// Searches by item position. A small window of the grid is read cell by cell; a wide or crowded
// one goes to the octrees.
#ifndef THUD_WORLD_NEARBY_H
#define THUD_WORLD_NEARBY_H

#include "world/search.h"

enum { WIDEST_WINDOW = 128, MOST_CROWDED_WINDOW = 384 };

#define NO_LIMIT SIZE_MAX

// Cells as the user sees them: floor(coordinate / cell_size), which may not fit in an integer.
typedef struct CellRange {
    double low[3], high[3];
} CellRange;

static inline double cell_coordinate(const Grid *grid, Vec3 point, int i) {
    return i < grid->axis_count ? floor(vec3_axis(point, grid->axes[i]) / grid->cell_size[i]) : 0;
}

bool cell_range_holds(const CellRange *range, const Grid *grid, Vec3 point);

typedef struct Cone {
    Vec3 facing;
    double cosine; // below -1 for the full circle
} Cone;

// Compares squares, keeping their signs, so that it takes no root.
ALWAYS_INLINE bool cone_holds(const Cone *cone, Vec3 offset, double distance_squared) {
    double ahead = vec3_dot(offset, cone->facing);
    return ahead * fabs(ahead) >= cone->cosine * fabs(cone->cosine) * distance_squared;
}

// A box around the part of the cone that is within `radius` of `center`.
Aabb cone_bounds(const Cone *cone, Vec3 center, double radius);

typedef struct Nearby {
    Search search; // `start` is the centre
    double radius;
    Cone cone;
    ItemId subject;         // is left out
    const CellRange *cells; // or NULL
    Found after;            // with an id, only what sorts after it counts
    size_t first, limit;    // where its part of the list starts, and how long that may be
} Nearby;

// `cone` may be NULL.
Nearby nearby_begin(World *world, const Filter *filter, Vec3 center, double radius,
                    const Cone *cone);

// Adds the nearest `limit` to the list, nearest first; or with NO_LIMIT, all in no order.
// It leaves out the filter's `test`.
Status nearby_gather(const Nearby *nearby, size_t limit);

// The cells in which what it looks for may be filed.
Window nearby_filed_window(const Nearby *nearby);

// Adds all that it finds filed under one cell, in no order. The cell's bucket holds at most
// MOST_CROWDED_WINDOW items.
Status nearby_read_cell(Nearby *nearby, uint64_t key);

// The last word on a candidate, after the filter's `test`. It may query the world.
typedef Status Judge(const void *context, ItemId id, bool *is_accepted);

// Adds the nearest `wanted` that the filter's `test` and then `judge`, which may be NULL, accept.
Status nearby_select(const Nearby *nearby, size_t wanted, Judge *judge, const void *context);

Status nearby_judge(const Nearby *nearby, Judge *judge, const void *context, ItemId id,
                    bool *is_accepted);

#endif
