// A short cut for rays straight down. The mesh is seen from above as a grid of columns, and each
// names the deepest node that holds everything in it, where such a ray can start.
#ifndef THUD_BVH_COLUMNS_H
#define THUD_BVH_COLUMNS_H

#include "bvh/bvh.h"
#include "bvh/search.h"

// About one column for each node.
static inline uint32_t columns_side(size_t node_count) {
    return (uint32_t)sqrt((double)node_count);
}

// Call it once the boxes and the frame have been fitted.
void columns_fit(Bvh *bvh);

ALWAYS_INLINE BvhLink *column_links(const Bvh *bvh) {
    return (BvhLink *)(bvh->block + bvh->leaves_end);
}

ALWAYS_INLINE uint32_t column_at(const Columns *columns, int i, double position) {
    int32_t column = (int32_t)(((float)position - columns->low[i]) * columns->per_unit[i]);
    column = column > 0 ? column : 0;
    return (uint32_t)column < columns->side ? (uint32_t)column : columns->side - 1;
}

// The node at which a ray starts: the root, unless it runs along a column.
ALWAYS_INLINE BvhLink columns_start(const Bvh *bvh, const ShearedRay *ray) {
    const Columns *columns = &bvh->columns;
    if (fabs(ray->slope_x) + fabs(ray->slope_y) > 0 || ray->axes[2] != columns->axis)
        return 0;
    return column_links(bvh)[column_at(columns, 0, ray->origin.x) * columns->side +
                             column_at(columns, 1, ray->origin.y)];
}

#endif
