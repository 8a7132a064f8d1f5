// Products of vectors that cancel to almost nothing, worked to twice a double's digits (Dekker,
// "A Floating-Point Technique for Extending the Available Precision", 1971).
#ifndef THUD_GEOMETRY_PRECISE_H
#define THUD_GEOMETRY_PRECISE_H

#include <float.h>

#include "math/vec3.h"

// A number that is the sum of the two.
typedef struct Precise {
    double high, low;
} Precise;

static inline Precise precise_halves(double a) {
    double spread = a * (0x1p27 + 1), high = spread - (spread - a);
    return (Precise){high, a - high};
}

static inline Precise precise_product(double a, double b) {
    Precise x = precise_halves(a), y = precise_halves(b);
    double high = a * b;
    return (Precise){high,
                     x.high * y.high - high + x.high * y.low + x.low * y.high + x.low * y.low};
}

static inline Precise precise_add(Precise a, Precise b) {
    double high = a.high + b.high, of_b = high - a.high;
    return (Precise){high, (a.high - (high - of_b)) + (b.high - of_b) + (a.low + b.low)};
}

// One component of u × v.
static inline Precise precise_minor(Vec3 u, Vec3 v, int axis) {
    int i = (axis + 1) % 3, j = (axis + 2) % 3;
    return precise_add(precise_product(vec3_axis(u, i), vec3_axis(v, j)),
                       precise_product(-vec3_axis(u, j), vec3_axis(v, i)));
}

static inline Vec3 precise_cross(Vec3 u, Vec3 v) {
    Precise x = precise_minor(u, v, 0), y = precise_minor(u, v, 1), z = precise_minor(u, v, 2);
    return vec3(x.high + x.low, y.high + y.low, z.high + z.low);
}

// Whether (u × v) · w is surely above 0.
static inline bool precise_volume_is_positive(Vec3 u, Vec3 v, Vec3 w) {
    Precise volume = {0, 0};
    for (int axis = 0; axis < 3; axis++) {
        Precise minor = precise_minor(u, v, axis);
        volume = precise_add(volume, precise_product(minor.high, vec3_axis(w, axis)));
        volume.low += minor.low * vec3_axis(w, axis);
    }
    double terms = vec3_max_abs(u) * vec3_max_abs(v) * vec3_max_abs(w);
    return volume.high + volume.low > 16 * DBL_EPSILON * DBL_EPSILON * terms;
}

#endif
