// A box, set out to be tested against several at once.
#ifndef THUD_BVH_WIDE_BOX_H
#define THUD_BVH_WIDE_BOX_H

#include "bvh/bvh.h"
#include "bvh/float4.h"

typedef struct WideBox {
    Float4 low[3], high[3];
} WideBox;

// A bit for each of four boxes, starting at `first`, that meets the query.
ALWAYS_INLINE unsigned boxes_meeting(const BvhNode *node, const WideBox *box, int first) {
    Float4 gap = float4_splat(0);
    for (int axis = 0; axis < 3; axis++) {
        Float4 above = float4_sub(float4_load(node->planes[axis][0] + first), box->high[axis]);
        Float4 below = float4_sub(box->low[axis], float4_load(node->planes[axis][1] + first));
        gap = float4_max(gap, float4_max(above, below));
    }
    return float4_at_most(gap, float4_splat(0)) << first;
}

ALWAYS_INLINE unsigned children_meeting(const BvhNode *node, const WideBox *box) {
    return boxes_meeting(node, box, 0) | boxes_meeting(node, box, 4);
}

#endif
