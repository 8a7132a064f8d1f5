#ifndef THUD_MATH_AABB_H
#define THUD_MATH_AABB_H

#include "math/vec3.h"

typedef struct Aabb {
    Vec3 min, max;
} Aabb;

// Holds nothing, and grows to whatever is merged into it.
static inline Aabb aabb_empty(void) {
    return (Aabb){vec3_splat(INFINITY), vec3_splat(-INFINITY)};
}

static inline Aabb aabb_around(Vec3 center, Vec3 half) {
    return (Aabb){vec3_sub(center, half), vec3_add(center, half)};
}

static inline Aabb aabb_of_segment(Vec3 a, Vec3 b) {
    return (Aabb){vec3_min(a, b), vec3_max(a, b)};
}

static inline Aabb aabb_include(Aabb box, Vec3 point) {
    return (Aabb){vec3_min(box.min, point), vec3_max(box.max, point)};
}

static inline Aabb aabb_merge(Aabb a, Aabb b) {
    return (Aabb){vec3_min(a.min, b.min), vec3_max(a.max, b.max)};
}

// Inside out if they do not overlap.
static inline Aabb aabb_intersection(Aabb a, Aabb b) {
    return (Aabb){vec3_max(a.min, b.min), vec3_min(a.max, b.max)};
}

static inline Aabb aabb_expand(Aabb box, double margin) {
    return (Aabb){vec3_sub(box.min, vec3_splat(margin)), vec3_add(box.max, vec3_splat(margin))};
}

static inline Aabb aabb_translate(Aabb box, Vec3 offset) {
    return (Aabb){vec3_add(box.min, offset), vec3_add(box.max, offset)};
}

static inline Vec3 aabb_center(Aabb box) {
    return vec3_scale(vec3_add(box.min, box.max), 0.5);
}

static inline Vec3 aabb_half_extents(Aabb box) {
    return vec3_scale(vec3_sub(box.max, box.min), 0.5);
}

static inline Vec3 aabb_closest_point(Aabb box, Vec3 point) {
    return vec3_min(vec3_max(point, box.min), box.max);
}

// Touching counts.
static inline bool aabb_overlaps(Aabb a, Aabb b) {
    return a.min.x <= b.max.x && b.min.x <= a.max.x && a.min.y <= b.max.y && b.min.y <= a.max.y &&
           a.min.z <= b.max.z && b.min.z <= a.max.z;
}

static inline bool aabb_contains(Aabb outer, Aabb inner) {
    return outer.min.x <= inner.min.x && inner.max.x <= outer.max.x && outer.min.y <= inner.min.y &&
           inner.max.y <= outer.max.y && outer.min.z <= inner.min.z && inner.max.z <= outer.max.z;
}

#endif
