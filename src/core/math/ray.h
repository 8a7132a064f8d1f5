#ifndef THUD_MATH_RAY_H
#define THUD_MATH_RAY_H

#include <stdint.h>

#include "math/vec3.h"

// What a hit on a solid gives for its triangle. Triangles count from 0 in the core.
#define NO_TRIANGLE UINT32_MAX

typedef struct Ray {
    Vec3 origin;
    Vec3 direction; // unit
    double max;     // inclusive, and may be infinite
} Ray;

// The last node and leaf of a mesh's tree that a search read. Fetching them early speeds up the
// next ray nearby. No result depends on it, and any value is safe.
typedef struct MeshHint {
    uint32_t node, leaf;
} MeshHint;

typedef struct RayHit {
    double distance;
    Vec3 normal; // unit, facing the ray
    uint32_t triangle;
    MeshHint hint; // from a lone ray at a mesh
} RayHit;

// The distance that a batch gives for a miss.
#define RAY_MISS (-1.0)

// A batch is quicker if its normals may be left zero.
typedef enum HitDetail { WITH_NORMALS, WITHOUT_NORMALS } HitDetail;

static inline Vec3 ray_at(const Ray *ray, double distance) {
    return vec3_add_scaled(ray->origin, ray->direction, distance);
}

#endif
