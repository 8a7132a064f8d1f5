// Ray traversal, written once. A kernel defines Float8 and the KERNEL_ macros, then includes this.
// Kernels may round differently, and so visit different boxes; search.h says why they still agree.
#ifndef THUD_BVH_TRAVERSE_H
#define THUD_BVH_TRAVERSE_H

#include "bvh/cull.h"

enum {
    // Marks the bottom of a stack. It would name a leaf in the place of the root.
    NO_LINK = 1,
    STACK_ROOM = BVH_STACK_SIZE + 2 * BVH_WIDTH,
};

// The boxes that a ray has yet to visit, the nearest on top.
typedef struct Stack {
    uint32_t keys[STACK_ROOM];
    BvhLink links[STACK_ROOM];
} Stack;

// These return the new height.
KERNEL_INLINE size_t stack_begin(Stack *stack) {
    stack->keys[0] = 0;
    stack->links[0] = NO_LINK;
    return 1;
}

KERNEL_INLINE size_t stack_children(Stack *stack, size_t height, const BvhNode *node,
                                    Passage passage) {
    return height + float8_sort_links(passage.entry, passage.exit, node->children,
                                      stack->keys + height, stack->links + height);
}

// Passes over the boxes that begin beyond the best hit.
KERNEL_INLINE BvhLink stack_pop(const Stack *stack, size_t *height, const RaySearch *search) {
    do
        --*height;
    while (stack->keys[*height] > depth_key(search->limit, BVH_WIDTH - 1));
    return stack->links[*height];
}

// A lone ray learns of its end sooner from the height than from the link at the bottom.
KERNEL_INLINE BvhLink backtrack(const Stack *stack, size_t *height, const RaySearch *search) {
    return *height > 1 ? stack_pop(stack, height, search) : NO_LINK;
}

// The same as stack_children and stack_pop. A lone ray waits on each step, so it is worth branching
// to avoid the sort for two children or fewer.
KERNEL_INLINE BvhLink descend(const Bvh *bvh, const BvhNode *node, const RaySearch *search,
                              Stack *stack, size_t *height) {
    Passage passage = cull_children(node, search);
    unsigned entered = lanes_entered(passage);
    if (!entered)
        return backtrack(stack, height, search);
    int first = lowest_bit(entered);
    bvh_prefetch(bvh, node->children[first]);
    entered &= entered - 1;
    if (!entered)
        return node->children[first];
    int second = lowest_bit(entered);
    bvh_prefetch(bvh, node->children[second]);
    entered &= entered - 1;
    if (entered) {
        for (; entered; entered &= entered - 1)
            bvh_prefetch(bvh, node->children[lowest_bit(entered)]);
        *height = stack_children(stack, *height, node, passage) - 1;
        return stack->links[*height];
    }
    float depths[BVH_WIDTH];
    float8_store(depths, passage.entry);
    uint64_t a = (uint64_t)depth_key(depths[first], first) << 32 | node->children[first];
    uint64_t b = (uint64_t)depth_key(depths[second], second) << 32 | node->children[second];
    uint64_t nearer = a < b ? a : b, farther = a ^ b ^ nearer;
    stack->keys[*height] = (uint32_t)(farther >> 32);
    stack->links[(*height)++] = (BvhLink)farther;
    return (BvhLink)nearer;
}

// Gives the next leaf from `link` on, or NO_LINK.
KERNEL_INLINE BvhLink find_leaf(const Bvh *bvh, BvhLink link, RaySearch *search, Stack *stack,
                                size_t *height) {
    while (!link_is_leaf(link)) {
        search->hint.node = link;
        link = descend(bvh, bvh_at(bvh, link), search, stack, height);
    }
    return link;
}

// The ray is as search_begin_boxes takes it. False for a miss.
KERNEL_INLINE bool traverse(const Bvh *bvh, Ray ray, RaySearch *search, bool any_hit_will_do) {
    if (!search_begin_boxes(search, &bvh->frame, &ray))
        return false;
    const Bvh boxes = {.block = bvh->block}; // a copy, which stores to the stack cannot alias
    Stack stack;
    size_t height = stack_begin(&stack);
    BvhLink link = find_leaf(&boxes, 0, search, &stack, &height);
    if (link == NO_LINK)
        return false;
    search_begin_triangles(search, &bvh->frame, &ray);
    do {
        search->hint.leaf = link;
        search_leaf(bvh_at(&boxes, link), search);
        if (any_hit_will_do && search->triangle != NO_TRIANGLE)
            return true;
        link = find_leaf(&boxes, backtrack(&stack, &height, search), search, &stack, &height);
    } while (link != NO_LINK);
    return search->triangle != NO_TRIANGLE;
}

KERNEL_TARGET static bool raycast(const Bvh *bvh, const Ray *ray, RayHit *hit) {
    RaySearch search;
    if (!traverse(bvh, ray_in_frame(&bvh->frame, ray), &search, false) ||
        !search_finish(&search, hit))
        return false;
    hit->hint = search.hint;
    return true;
}

KERNEL_TARGET static bool blocks_ray(const Bvh *bvh, const Ray *ray) {
    RaySearch search;
    return traverse(bvh, ray_in_frame(&bvh->frame, ray), &search, true);
}

// With the direction known, most of the search's set-up and all of its shearing fold away.
KERNEL_TARGET static bool height_at(const Bvh *bvh, double x, double z, RayHit *hit) {
    const Frame *frame = &bvh->frame;
    Vec3 origin = vec3(x - frame->origin.x, frame->reach, z - frame->origin.z);
    RaySearch search;
    if (!traverse(bvh, (Ray){origin, {0, -1, 0}, INFINITY}, &search, false) ||
        !search_finish(&search, hit))
        return false;
    hit->distance = origin.y - hit->distance + frame->origin.y;
    return true;
}

#endif
