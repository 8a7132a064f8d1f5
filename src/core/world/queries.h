// The queries of a world. Each may need memory to hold its candidates.
// Lists are in order of adding, unless nearest first; ties go to the item added first.
// They are in cast.c, sweep.c, overlap.c, pairs.c and nearby.c, in that order.
#ifndef THUD_WORLD_QUERIES_H
#define THUD_WORLD_QUERIES_H

#include "shape/pairs.h"
#include "world/filter.h"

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

Status world_raycast(World *world, const Ray *ray, const Filter *filter, ItemRayHit *hit);

// Nearest first.
Status world_raycast_all(World *world, const Ray *ray, const Filter *filter, FoundList *list);

// `shape` is FAMILY_CONVEX.
Status world_sweep(World *world, const Shape *shape, Vec3 motion, const Filter *filter,
                   ItemSweepHit *hit);

Status world_items(World *world, const Filter *filter, FoundList *list);

// The items whose bounds meet `box`, but for the sensors that a sweep would pass through.
Status world_obstacles(World *world, Aabb box, const Filter *filter, FoundList *list);

// A part of space other than a shape, such as a frustum.
typedef struct Region {
    Aabb bounds; // may be infinite
    const void *context;
    bool (*may_meet_box)(const void *context, Aabb box); // quick; may be NULL
    bool (*meets)(const void *context, const Shape *shape);
} Region;

Status world_overlap_region(World *world, const Region *region, const Filter *filter,
                            FoundList *list);
Status world_overlap(World *world, const Shape *shape, const Filter *filter, FoundList *list);
Status world_touching(World *world, ItemId id, const Filter *filter, FoundList *list);

// The deepest overlap. Two items that are both not convex have no contact.
Status world_contact(World *world, ItemId id, const Filter *filter, ItemContact *contact);

// `shape` is NULL for the item's own. STATUS_BAD_INPUT comes with `*refusal`, as in world_add.
Status world_fits(World *world, ItemId id, const Shape *shape, bool *fits, const char **refusal);

// `id` matches `first` and `other` matches `second`. STATUS_TOO_LARGE beyond MAX_PAIRS.
Status world_pairs(World *world, const Filter *first, const Filter *second, FoundList *list);

// These two measure to item positions. `nearest->id` is NO_ITEM for a miss.
Status world_nearest(World *world, Vec3 point, double radius, const Filter *filter, Found *nearest);
Status world_within(World *world, Vec3 point, double radius, const Filter *filter, size_t limit,
                    FoundList *list);

#endif
