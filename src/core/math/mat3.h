#ifndef THUD_MATH_MAT3_H
#define THUD_MATH_MAT3_H

#include "math/vec3.h"

// A linear map, by its columns: where the x, y and z axes go.
typedef struct Mat3 {
    Vec3 x, y, z;
} Mat3;

static inline Mat3 mat3_diagonal(Vec3 scale) {
    return (Mat3){{scale.x, 0, 0}, {0, scale.y, 0}, {0, 0, scale.z}};
}

static inline Mat3 mat3_identity(void) {
    return mat3_diagonal(vec3_splat(1));
}

static inline bool mat3_equal(const Mat3 *a, const Mat3 *b) {
    return vec3_equal(a->x, b->x) && vec3_equal(a->y, b->y) && vec3_equal(a->z, b->z);
}

static inline Vec3 mat3_column(const Mat3 *m, int axis) {
    return axis == 0 ? m->x : axis == 1 ? m->y : m->z;
}

static inline Vec3 mat3_apply(const Mat3 *m, Vec3 v) {
    return vec3_add_scaled(vec3_add_scaled(vec3_scale(m->x, v.x), m->y, v.y), m->z, v.z);
}

static inline Vec3 mat3_apply_transposed(const Mat3 *m, Vec3 v) {
    return vec3(vec3_dot(m->x, v), vec3_dot(m->y, v), vec3_dot(m->z, v));
}

// The half extents of the bounds of a box with half extents `half`, once it is mapped.
static inline Vec3 mat3_apply_to_extents(const Mat3 *m, Vec3 half) {
    return mat3_apply(&(Mat3){vec3_abs(m->x), vec3_abs(m->y), vec3_abs(m->z)}, half);
}

// Applies `b` first.
static inline Mat3 mat3_mul(const Mat3 *a, const Mat3 *b) {
    return (Mat3){mat3_apply(a, b->x), mat3_apply(a, b->y), mat3_apply(a, b->z)};
}

static inline Mat3 mat3_scale_columns(const Mat3 *m, Vec3 scale) {
    return (Mat3){vec3_scale(m->x, scale.x), vec3_scale(m->y, scale.y), vec3_scale(m->z, scale.z)};
}

static inline Mat3 mat3_transpose(const Mat3 *m) {
    return (Mat3){{m->x.x, m->y.x, m->z.x}, {m->x.y, m->y.y, m->z.y}, {m->x.z, m->y.z, m->z.z}};
}

static inline double mat3_determinant(const Mat3 *m) {
    return vec3_dot(m->x, vec3_cross(m->y, m->z));
}

static inline double mat3_max_abs(const Mat3 *m) {
    return max_of(max_of(vec3_max_abs(m->x), vec3_max_abs(m->y)), vec3_max_abs(m->z));
}

#endif
