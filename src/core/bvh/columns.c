#include "bvh/bvh.h"

// A column is widened by more than the sieve widens a box, with rounding, so that a ray would have
// entered none of the boxes that it skips.
#define COLUMN_MARGIN (4 * SIEVE_MARGIN)

typedef struct Footprint {
    int axes[2];
    Float4 low[2], high[2];
} Footprint;

ALWAYS_INLINE unsigned children_over(const BvhNode *node, const Footprint *column) {
    unsigned lanes = (1U << BVH_WIDTH) - 1;
    for (int i = 0; i < 2; i++) {
        const float *low = node->planes[column->axes[i]][0],
                    *high = node->planes[column->axes[i]][1];
        lanes &= float4_at_most(float4_load(low), column->high[i]) |
                 float4_at_most(float4_load(low + 4), column->high[i]) << 4;
        lanes &= float4_at_most(column->low[i], float4_load(high)) |
                 float4_at_most(column->low[i], float4_load(high + 4)) << 4;
    }
    return lanes;
}

static BvhLink deepest_node_over(const Bvh *bvh, const Footprint *column) {
    for (BvhLink link = 0;;) {
        const BvhNode *node = bvh_at(bvh, link);
        unsigned lanes = children_over(node, column);
        if (!lanes || lanes & (lanes - 1) || link_is_leaf(node->children[lowest_bit(lanes)]))
            return link;
        link = node->children[lowest_bit(lanes)];
    }
}

void columns_fit(Columns *columns, const Bvh *bvh) {
    Aabb bounds = bvh->frame.bounds;
    Vec3 size = vec3_sub(bounds.max, bounds.min);
    columns->axis = size.y <= min_of(size.x, size.z) ? 1 : size.z <= size.x ? 2 : 0;
    Footprint column = {.axes = {(columns->axis + 1) % 3, (columns->axis + 2) % 3}};
    double margin = bvh->frame.reach * COLUMN_MARGIN, widths[2];
    for (int i = 0; i < 2; i++) {
        widths[i] = max_of(vec3_axis(size, column.axes[i]) / columns->side, margin);
        columns->low[i] = (float)vec3_axis(bounds.min, column.axes[i]);
        columns->per_unit[i] = (float)(1 / widths[i]);
    }
    for (uint32_t index = 0; index < columns->side * columns->side; index++) {
        const uint32_t at[2] = {index / columns->side, index % columns->side};
        for (int i = 0; i < 2; i++) {
            double low = columns->low[i] + at[i] * widths[i];
            column.low[i] = float4_splat((float)(low - margin));
            column.high[i] = float4_splat((float)(low + widths[i] + margin));
        }
        columns->links[index] = deepest_node_over(bvh, &column);
    }
}
