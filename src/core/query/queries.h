// The queries of a world. Each takes a context that index/update.h has prepared for its filter's
// layers, and may need memory to hold its candidates. Lists are in order of adding, unless nearest
// first; ties go to the item added first.
// They are in rays.c, sweep.c, overlap.c, pairs.c and nearby.c, in that order.
#ifndef THUD_QUERY_QUERIES_H
#define THUD_QUERY_QUERIES_H

#include "index/update.h"
#include "query/filter.h"
#include "shape/pairs.h"

enum { MAX_PAIRS = 1 << 25 };

// In these three, `id` is NO_ITEM for a miss.
typedef struct ItemRayHit {
    ItemId id;
    RayHit hit;
} ItemRayHit;

typedef struct ItemSweepHit {
    ItemId id;
    SweepHit hit;
} ItemSweepHit;

typedef struct ItemContact {
    ItemId id;
    Contact contact;
} ItemContact;

Status thud_query_raycast(QueryContext *context, const Ray *ray, const Filter *filter,
                          ItemRayHit *hit);

// Nearest first.
Status thud_query_raycast_all(QueryContext *context, const Ray *ray, const Filter *filter,
                              FoundList *list);

// `shape` has convex pieces.
Status thud_query_sweep(QueryContext *context, const Shape *shape, Vec3 motion,
                        const Filter *filter, ItemSweepHit *hit);

Status thud_query_items(QueryContext *context, const Filter *filter, FoundList *list);

// The items whose bounds meet `box`, but for the sensors that a sweep would pass through. A long,
// thin item goes by its spine.
Status thud_query_obstacles(QueryContext *context, Aabb box, const Filter *filter, FoundList *list);

// The same, but it stops once it has `enough`. Which those are depends on the indexes.
Status thud_query_some_obstacles(QueryContext *context, Aabb box, const Filter *filter,
                                 size_t enough, FoundList *list);

// A part of space other than a shape, such as a frustum.
typedef struct Region {
    Aabb bounds; // may be infinite
    const void *data;
    bool (*may_meet_box)(const void *data, Aabb box); // quick; may be NULL
    bool (*meets)(const void *data, const Shape *shape);
    const Spine *spine; // as in a Search
} Region;

Status thud_query_overlap_region(QueryContext *context, const Region *region, const Filter *filter,
                                 FoundList *list);

// These three prepare the world themselves, since they often need no tree.
Status thud_world_overlap(World *world, const Shape *shape, const Filter *filter, FoundList *list);
Status thud_world_touching(World *world, ItemId id, const Filter *filter, FoundList *list);
// The deepest overlap. Two items that are both not convex have no contact.
Status thud_world_contact(World *world, ItemId id, const Filter *filter, ItemContact *contact);

// Whether `shape`, which stands for the item, is clear of its `blocked_by`.
Status thud_query_fits(QueryContext *context, ItemId id, const Shape *shape, bool *fits);

// `id` matches `first` and `other` matches `second`. STATUS_TOO_LARGE beyond MAX_PAIRS.
// It prepares the world itself, and uses its threads.
Status thud_world_pairs(World *world, const Filter *first, const Filter *second, FoundList *list);

// These two go by item positions. `nearest->id` is NO_ITEM for a miss.
Status thud_query_nearest(QueryContext *context, Vec3 point, double radius, const Filter *filter,
                          Found *nearest);
Status thud_query_within(QueryContext *context, Vec3 point, double radius, const Filter *filter,
                         size_t limit, FoundList *list);

#endif
