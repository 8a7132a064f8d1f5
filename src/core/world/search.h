// The broad phase: visits the items that may meet a part of space, roughly nearest first.
#ifndef THUD_WORLD_SEARCH_H
#define THUD_WORLD_SEARCH_H

#include <float.h>

#include "world/filter.h"

// The first member of a query's own state. A visit may narrow the search, but must not start one.
typedef struct Search {
    World *world;
    const Filter *filter; // its `test` is left to the caller
    bool is_cast;         // passes through sensors, as filter_meets has it
    Aabb bounds;
    Vec3 start;
    bool (*reaches)(const struct Search *search, const Aabb *box); // finer than `bounds`, or NULL
    Status (*visit)(struct Search *search, ItemId id);
    bool is_done;
} Search;

// Fails only if a visit does.
Status search_run(Search *search, TreeKind kind);

// Grows a box by more than the rounding of a sum as large as its own coordinates.
static inline Aabb aabb_pad(Aabb box) {
    return (Aabb){vec3_add_scaled(box.min, vec3_abs(box.min), -8 * DBL_EPSILON),
                  vec3_add_scaled(box.max, vec3_abs(box.max), 8 * DBL_EPSILON)};
}

// The box to search for what a shape may touch.
static inline Aabb search_bounds(const Shape *shape) {
    return aabb_pad(aabb_loosen(shape_bounds(shape)));
}

#endif
