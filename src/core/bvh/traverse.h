// Ray traversal, written once. A kernel defines Float8 and the KERNEL_ macros, then includes this.
// No kernel fuses or reorders an operation, so all of them visit the same boxes in the same order.
#ifndef THUD_BVH_TRAVERSE_H
#define THUD_BVH_TRAVERSE_H

#include "bvh/sieve.h"

enum {
    // Enough rays that one's next node has arrived from memory by its next turn.
    RAYS_IN_FLIGHT = 16,
    // The root is nobody's child, so its link can mark the bottom of a stack.
    NO_LINK = 0,
};

// The boxes that a ray has yet to visit, the nearest on top.
typedef struct Stack {
    uint32_t keys[BVH_STACK_SIZE + BVH_WIDTH];
    BvhLink links[BVH_STACK_SIZE + BVH_WIDTH];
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
    Passage passage = sift_children(node, search);
    unsigned entered = float8_at_most(passage.entry, passage.exit);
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

KERNEL_INLINE void traverse(const Bvh *bvh, RaySearch *search, bool any_hit_will_do) {
    Stack stack;
    size_t height = stack_begin(&stack);
    BvhLink link = 0;
    do {
        if (link_is_leaf(link)) {
            search_leaf(bvh_at(bvh, link), search);
            if (any_hit_will_do && search->triangle != NO_TRIANGLE)
                return;
            link = backtrack(&stack, &height, search);
        } else {
            link = descend(bvh, bvh_at(bvh, link), search, &stack, &height);
        }
    } while (link != NO_LINK);
}

KERNEL_TARGET static bool raycast(const Bvh *bvh, const Ray *ray, RayHit *hit) {
    RaySearch search;
    if (!search_begin(&search, &bvh->frame, ray))
        return false;
    traverse(bvh, &search, false);
    return search_finish(&search, hit);
}

KERNEL_TARGET static bool blocks_ray(const Bvh *bvh, const Ray *ray) {
    RaySearch search;
    if (!search_begin(&search, &bvh->frame, ray))
        return false;
    traverse(bvh, &search, true);
    return search.triangle != NO_TRIANGLE;
}

// With the direction known, most of the search's set-up and all of its shearing fold away.
KERNEL_TARGET static bool height_at(const Bvh *bvh, double x, double z, RayHit *hit) {
    const Frame *frame = &bvh->frame;
    Vec3 origin = vec3(x - frame->origin.x, frame->reach, z - frame->origin.z);
    RaySearch search;
    if (!search_begin_at(&search, frame, origin, vec3(0, -1, 0), INFINITY))
        return false;
    traverse(bvh, &search, false);
    if (!search_finish(&search, hit))
        return false;
    hit->distance = origin.y - hit->distance + frame->origin.y;
    return true;
}

typedef struct Flight {
    RaySearch search;
    RayHit *hit;
    BvhLink link;
    size_t height;
    Stack stack;
} Flight;

// Rays are queued by what they do next, so that each loop has next to no branch to mispredict.
typedef struct Queue {
    Flight *flights[RAYS_IN_FLIGHT + 1];
    size_t count;
} Queue;

typedef struct Queues {
    Queue at_node, at_leaf, landed;
} Queues;

KERNEL_INLINE void queue_if(Queue *queue, Flight *flight, bool is_wanted) {
    queue->flights[queue->count] = flight;
    queue->count += is_wanted;
}

KERNEL_INLINE void fly_on(const Bvh *bvh, Flight *flight, Queues *queues) {
    BvhLink link = flight->link = stack_pop(&flight->stack, &flight->height, &flight->search);
    bvh_prefetch(bvh, link);
    queue_if(&queues->at_node, flight, !link_is_leaf(link) & (link != NO_LINK));
    queue_if(&queues->at_leaf, flight, link_is_leaf(link));
    queue_if(&queues->landed, flight, link == NO_LINK);
}

typedef struct Departures {
    const Ray *rays, *end;
    RayHit *hits;
} Departures;

// Starts the next ray that does not miss at once. False if none is left.
KERNEL_INLINE bool take_off(const Bvh *bvh, Flight *flight, Departures *next) {
    while (next->rays < next->end) {
        flight->hit = next->hits++;
        flight->hit->triangle = NO_TRIANGLE;
        flight->link = 0;
        flight->height = stack_begin(&flight->stack);
        if (search_begin(&flight->search, &bvh->frame, next->rays++))
            return true;
    }
    return false;
}

KERNEL_TARGET static void raycast_batch(const Bvh *bvh, const Ray *rays, size_t count,
                                        RayHit *hits) {
    Flight flights[RAYS_IN_FLIGHT];
    Departures next = {rays, rays + count, hits};
    Queues queues = {0};
    for (size_t i = 0; i < RAYS_IN_FLIGHT && i < count; i++)
        queue_if(&queues.at_node, &flights[i], take_off(bvh, &flights[i], &next));

    while (queues.at_node.count + queues.at_leaf.count > 0) {
        Queue at_leaf = queues.at_leaf;
        size_t at_node = queues.at_node.count;
        queues.at_node.count = queues.at_leaf.count = queues.landed.count = 0;
        for (size_t i = 0; i < at_node; i++) {
            Flight *flight = queues.at_node.flights[i];
            const BvhNode *node = bvh_at(bvh, flight->link);
            flight->height = stack_children(&flight->stack, flight->height, node,
                                            sift_children(node, &flight->search));
            fly_on(bvh, flight, &queues);
        }
        for (size_t i = 0; i < at_leaf.count; i++) {
            search_leaf(bvh_at(bvh, at_leaf.flights[i]->link), &at_leaf.flights[i]->search);
            fly_on(bvh, at_leaf.flights[i], &queues);
        }
        for (size_t i = 0; i < queues.landed.count; i++) {
            Flight *flight = queues.landed.flights[i];
            search_finish(&flight->search, flight->hit);
            queue_if(&queues.at_node, flight, take_off(bvh, flight, &next));
        }
    }
}

#endif
