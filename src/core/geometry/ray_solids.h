// Rays against simple solids. Each writes `hit` only on a hit.
#ifndef THUD_GEOMETRY_RAY_SOLIDS_H
#define THUD_GEOMETRY_RAY_SOLIDS_H

#include <float.h>

#include "math/aabb.h"
#include "math/ray.h"

// Records a hit on a solid, unless it is beyond the ray's end.
static inline bool ray_enters_solid(const Ray *ray, double distance, Vec3 normal, RayHit *hit) {
    if (!(distance <= ray->max && distance < INFINITY))
        return false;
    *hit =
        (RayHit){max_of(distance, 0), vec3_without_negative_zero(normal), .triangle = NO_TRIANGLE};
    return true;
}

static inline bool ray_starts_inside(const Ray *ray, RayHit *hit) {
    return ray_enters_solid(ray, 0, vec3_negate(ray->direction), hit);
}

// A ray that passes a solid by no more than this hits it. It is the solid's share of touch_slack,
// and the ray's own rounding, so that no ray gets between two solids that count as touching.
static inline double ray_slack(const Ray *ray, Vec3 center, double size) {
    double way = vec3_max_abs(vec3_sub(ray->origin, center));
    return DBL_EPSILON * (64 * size + 6 * vec3_max_abs(center) + 8 * way);
}

bool thud_ray_sphere(const Ray *ray, Vec3 center, double radius, RayHit *hit);
bool thud_ray_aabb(const Ray *ray, Aabb box, double slack, RayHit *hit);
bool thud_ray_capsule(const Ray *ray, Vec3 a, Vec3 b, double radius, RayHit *hit);

// The fraction of `motion` at which a point from `start` enters the box, or INFINITY.
double thud_box_entry(Aabb box, Vec3 start, Vec3 motion);

// How far inside a capsule a point is; negative outside.
double thud_capsule_depth(Vec3 a, Vec3 b, double radius, Vec3 point);

#endif
