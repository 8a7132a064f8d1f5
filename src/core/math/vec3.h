#ifndef THUD_MATH_VEC3_H
#define THUD_MATH_VEC3_H

#include "math/scalar.h"

typedef struct Vec3 {
    double x, y, z;
} Vec3;

static inline Vec3 vec3(double x, double y, double z) {
    return (Vec3){x, y, z};
}

static inline Vec3 vec3_splat(double value) {
    return vec3(value, value, value);
}

static inline double vec3_axis(Vec3 v, int axis) {
    return axis == 0 ? v.x : axis == 1 ? v.y : v.z;
}

static inline Vec3 vec3_along(int axis, double length) {
    return vec3(axis == 0 ? length : 0, axis == 1 ? length : 0, axis == 2 ? length : 0);
}

static inline Vec3 vec3_add(Vec3 a, Vec3 b) {
    return vec3(a.x + b.x, a.y + b.y, a.z + b.z);
}

static inline Vec3 vec3_sub(Vec3 a, Vec3 b) {
    return vec3(a.x - b.x, a.y - b.y, a.z - b.z);
}

static inline Vec3 vec3_mul(Vec3 a, Vec3 b) {
    return vec3(a.x * b.x, a.y * b.y, a.z * b.z);
}

static inline Vec3 vec3_scale(Vec3 v, double factor) {
    return vec3(v.x * factor, v.y * factor, v.z * factor);
}

static inline Vec3 vec3_divide(Vec3 v, double divisor) {
    return vec3(v.x / divisor, v.y / divisor, v.z / divisor);
}

// Subtracts from zero, so that no component becomes -0, which prints as "-0".
static inline Vec3 vec3_negate(Vec3 v) {
    return vec3(0 - v.x, 0 - v.y, 0 - v.z);
}

// Adding zero turns -0 into 0, and changes nothing else.
static inline Vec3 vec3_without_negative_zero(Vec3 v) {
    return vec3_add(v, vec3_splat(0));
}

static inline Vec3 vec3_add_scaled(Vec3 a, Vec3 b, double factor) {
    return vec3_add(a, vec3_scale(b, factor));
}

static inline Vec3 vec3_lerp(Vec3 a, Vec3 b, double t) {
    return vec3_add_scaled(a, vec3_sub(b, a), t);
}

static inline Vec3 vec3_min(Vec3 a, Vec3 b) {
    return vec3(min_of(a.x, b.x), min_of(a.y, b.y), min_of(a.z, b.z));
}

static inline Vec3 vec3_max(Vec3 a, Vec3 b) {
    return vec3(max_of(a.x, b.x), max_of(a.y, b.y), max_of(a.z, b.z));
}

static inline Vec3 vec3_abs(Vec3 v) {
    return vec3(fabs(v.x), fabs(v.y), fabs(v.z));
}

static inline double vec3_max_abs(Vec3 v) {
    return max_of(max_of(fabs(v.x), fabs(v.y)), fabs(v.z));
}

static inline double vec3_dot(Vec3 a, Vec3 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline Vec3 vec3_cross(Vec3 a, Vec3 b) {
    return vec3(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x);
}

static inline double vec3_length_squared(Vec3 v) {
    return vec3_dot(v, v);
}

static inline double vec3_length(Vec3 v) {
    return sqrt(vec3_dot(v, v));
}

static inline double vec3_distance_squared(Vec3 a, Vec3 b) {
    return vec3_length_squared(vec3_sub(a, b));
}

static inline double vec3_distance(Vec3 a, Vec3 b) {
    return sqrt(vec3_distance_squared(a, b));
}

static inline bool vec3_equal(Vec3 a, Vec3 b) {
    return a.x == b.x && a.y == b.y && a.z == b.z;
}

static inline bool vec3_is_zero(Vec3 v) {
    return v.x == 0 && v.y == 0 && v.z == 0;
}

static inline bool vec3_is_coordinate(Vec3 v) {
    return is_coordinate(v.x) && is_coordinate(v.y) && is_coordinate(v.z);
}

// Zero stays zero, and a unit vector stays exactly as it is.
static inline Vec3 vec3_normalize(Vec3 v) {
    double length_squared = vec3_length_squared(v);
    if (fabs(length_squared - 1) < 1e-15)
        return v;
    if (!(length_squared > 1e-200 && length_squared < 1e200)) {
        // The squares may have left the range of a double.
        if (vec3_is_zero(v))
            return v;
        v = vec3_divide(v, vec3_max_abs(v));
        length_squared = vec3_length_squared(v);
    }
    return vec3_divide(v, sqrt(length_squared));
}

// Some unit vector at right angles to `v`, which is not zero.
static inline Vec3 vec3_perpendicular(Vec3 v) {
    return vec3_normalize(fabs(v.x) > fabs(v.z) ? vec3(-v.y, v.x, 0) : vec3(0, -v.z, v.y));
}

#endif
