// Rays that the world casts for its own ends: sight, and terrain following.
#ifndef THUD_WORLD_CAST_H
#define THUD_WORLD_CAST_H

#include "world/queries.h"

enum { RAY_BATCH = 64 };

typedef enum RayPurpose {
    RAY_NEAREST,
    RAY_FEELER, // the nearest hit, but a solid that it starts inside does not stop it
    RAY_SIGHT,  // any hit; only `id` is given
} RayPurpose;

typedef struct RayBatch {
    size_t count;
    Ray rays[RAY_BATCH];
    ItemId skipped[RAY_BATCH][2]; // each ray passes through these, besides the filter's `ignore`
    ItemRayHit hits[RAY_BATCH];
} RayBatch;

// These two leave out the filter's `test`, and so cannot fail. They give the same hits.
ItemRayHit cast_ray(World *world, const Ray *ray, const Filter *filter, RayPurpose purpose,
                    const ItemId skipped[2]);
void cast_batch(World *world, RayBatch *batch, const Filter *filter, RayPurpose purpose);

// A ray of sight, with the filter's `test`. It starts a list of its own.
Status cast_sight(World *world, const Ray *ray, const Filter *filter, const ItemId skipped[2],
                  bool *is_blocked);

#endif
