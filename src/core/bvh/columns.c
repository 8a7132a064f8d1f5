#include "bvh/columns.h"

#include "bvh/wide_box.h"

// A column is widened by more than the sieve widens a box, with rounding, so that a ray would have
// entered none of the boxes that it skips.
#define COLUMN_MARGIN (4 * SIEVE_MARGIN)

static BvhLink deepest_node_over(const Bvh *bvh, const WideBox *column) {
    for (BvhLink link = 0;;) {
        const BvhNode *node = bvh_at(bvh, link);
        unsigned lanes = children_meeting(node, column);
        if (!lanes || lanes & (lanes - 1) || link_is_leaf(node->children[lowest_bit(lanes)]))
            return link;
        link = node->children[lowest_bit(lanes)];
    }
}

void columns_fit(Bvh *bvh) {
    Columns *columns = &bvh->columns;
    Aabb bounds = bvh->frame.bounds;
    Vec3 size = vec3_sub(bounds.max, bounds.min);
    columns->axis = size.y <= min_of(size.x, size.z) ? 1 : size.z <= size.x ? 2 : 0;
    const int axes[2] = {(columns->axis + 1) % 3, (columns->axis + 2) % 3};
    WideBox column;
    column.low[columns->axis] = float4_splat((float)-bvh->frame.reach);
    column.high[columns->axis] = float4_splat((float)bvh->frame.reach);
    double margin = bvh->frame.reach * COLUMN_MARGIN, widths[2];
    for (int i = 0; i < 2; i++) {
        widths[i] = max_of(vec3_axis(size, axes[i]) / columns->side, margin);
        columns->low[i] = (float)vec3_axis(bounds.min, axes[i]);
        columns->per_unit[i] = (float)(1 / widths[i]);
    }
    for (uint32_t index = 0; index < columns->side * columns->side; index++) {
        const uint32_t at[2] = {index / columns->side, index % columns->side};
        for (int i = 0; i < 2; i++) {
            double low = columns->low[i] + at[i] * widths[i];
            column.low[axes[i]] = float4_splat((float)(low - margin));
            column.high[axes[i]] = float4_splat((float)(low + widths[i] + margin));
        }
        column_links(bvh)[index] = deepest_node_over(bvh, &column);
    }
}
