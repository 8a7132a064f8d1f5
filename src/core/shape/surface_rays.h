// Carries rays into a surface's own coordinates, and hits back out.
#ifndef THUD_SHAPE_SURFACE_RAYS_H
#define THUD_SHAPE_SURFACE_RAYS_H

#include "base/compiler.h"
#include "shape/shape.h"

// The direction is not normalised again, so distances along the ray stay those of the world.
ALWAYS_INLINE Ray ray_to_local(const Shape *shape, const Ray *ray) {
    // Copied whole, it would be loaded across two stores that are still under way, and wait.
    Vec3 direction = vec3(ray->direction.x, ray->direction.y, ray->direction.z);
    if (shape->is_only_shifted)
        return (Ray){vec3_sub(ray->origin, shape->position), direction, ray->max};
    return (Ray){shape_to_local(shape, ray->origin), mat3_apply(&shape->inverse_basis, direction),
                 ray->max};
}

// Turns a local normal of any length and side into a unit one that faces the ray.
ALWAYS_INLINE Vec3 normal_to_world(const Shape *shape, Vec3 normal, Vec3 direction) {
    if (!shape->is_only_shifted)
        normal = mat3_apply_transposed(&shape->inverse_basis, normal);
    double length_squared = vec3_length_squared(normal);
    if (UNLIKELY(!(length_squared > 1e-290)))
        return vec3_negate(direction);
    double length = copysign(sqrt(length_squared), -vec3_dot(normal, direction));
    return vec3_without_negative_zero(vec3_divide(normal, length));
}

#endif
