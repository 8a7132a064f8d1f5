// Many rays through a BVH, taking turns. Each kernel includes it, as it does traverse.h.
#ifndef THUD_BVH_BATCH_TRAVERSE_H
#define THUD_BVH_BATCH_TRAVERSE_H

#include "bvh/traverse.h"

// Enough rays that one's next node has arrived from memory by its next turn. Each takes 3 KB of
// the C stack, and some platforms give a thread only 128.
enum { RAYS_IN_FLIGHT = 16 };

typedef struct Flight {
    RaySearch search;
    RayHit *hit;
    const void *box; // the node or leaf that it visits next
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

KERNEL_INLINE void head_for(const Bvh *bvh, Flight *flight, BvhLink link) {
    bvh_prefetch(bvh, link);
    flight->box = bvh_at(bvh, link);
}

KERNEL_INLINE void fly_on(const Bvh *bvh, Flight *flight, Queues *queues) {
    BvhLink link = stack_pop(&flight->stack, &flight->height, &flight->search);
    head_for(bvh, flight, link);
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
        *flight->hit = (RayHit){.distance = RAY_MISS, .triangle = NO_TRIANGLE};
        flight->height = stack_begin(&flight->stack);
        if (search_begin(&flight->search, &bvh->frame, next->rays++)) {
            head_for(bvh, flight, columns_start(bvh, &flight->search.ray));
            return true;
        }
    }
    return false;
}

KERNEL_INLINE void land(const Flight *flight, HitDetail detail) {
    flight->hit->distance = flight->search.distance;
    flight->hit->triangle = flight->search.triangle;
    if (detail == WITH_NORMALS)
        search_finish(&flight->search, flight->hit);
}

KERNEL_TARGET static void raycast_batch(const Bvh *bvh, const Ray *rays, size_t count,
                                        HitDetail detail, RayHit *hits) {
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
            flight->height = stack_children(&flight->stack, flight->height, flight->box,
                                            sift_children(flight->box, &flight->search));
            fly_on(bvh, flight, &queues);
        }
        for (size_t i = 0; i < at_leaf.count; i++) {
            search_leaf(at_leaf.flights[i]->box, &at_leaf.flights[i]->search);
            fly_on(bvh, at_leaf.flights[i], &queues);
        }
        for (size_t i = 0; i < queues.landed.count; i++) {
            Flight *flight = queues.landed.flights[i];
            land(flight, detail);
            queue_if(&queues.at_node, flight, take_off(bvh, flight, &next));
        }
    }
}

#endif
