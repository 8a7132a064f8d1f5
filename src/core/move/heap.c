#include "move/heap.h"

#include "query/search.h"

// Another is deep in the body if the ball within it reaches the inner half of the body's own.
typedef struct HeapSearch {
    Search search; // `start` is the body's middle
    const Body *body;
    double core;
    int count;
} HeapSearch;

// Having one makes the search begin with the nodes at its start, where the others are.
static bool reaches(const Search *search, const Aabb *box) {
    double core = ((const HeapSearch *)search)->core;
    return vec3_distance_squared(aabb_closest_point(*box, search->start), search->start) <=
           square(2 * core);
}

static Status count_if_deep(Search *search, ItemId id) {
    HeapSearch *heap = (HeapSearch *)search;
    const World *world = search->context->world;
    if (!world_is_convex(world, id) || !body_takes_for_character(heap->body, id))
        return STATUS_OK;
    Shape storage;
    const Shape *shape = world_shape(world, id, &storage);
    Vec3 middle = proxy_middle(&world->proxies[id]);
    heap->count +=
        vec3_distance(middle, search->start) < heap->core + shape->kind->depth_of(shape, middle);
    search->is_done = heap->count == HEAP;
    return STATUS_OK;
}

bool thud_is_in_heap(const Body *body) {
    double thickness;
    Vec3 middle = vec3_add(body->position, thud_body_middle(body, &thickness));
    Filter filter = filter_of_blockers(body->world, body->id);
    HeapSearch heap = {{body->context, &filter, .is_cast = true,
                        .bounds = aabb_around(middle, vec3_splat(thickness / 2)), .start = middle,
                        .reaches = reaches, .visit = count_if_deep},
                       body,
                       thickness / 2,
                       0};
    (void)thud_search_run(&heap.search, BY_BOUNDS);
    return heap.count == HEAP;
}
