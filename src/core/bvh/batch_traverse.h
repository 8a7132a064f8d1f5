// Many rays through a BVH, taking turns. Each kernel includes it, as it does traverse.h.
#ifndef THUD_BVH_BATCH_TRAVERSE_H
#define THUD_BVH_BATCH_TRAVERSE_H

#include "bvh/traverse.h"

// Enough rays that one's next node has arrived from memory by its next turn.
enum { RAYS_IN_FLIGHT = 16 };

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
