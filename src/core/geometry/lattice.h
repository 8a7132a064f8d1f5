// Exact tests on points whose coordinates are whole numbers from 0 to 2^LATTICE_BITS.
//
// Each works in doubles first. A result too small to trust also fits in 64 bits, so repeating the
// sum in wrapping integers gives it exactly, however large its terms are.
#ifndef THUD_GEOMETRY_LATTICE_H
#define THUD_GEOMETRY_LATTICE_H

#include <stdint.h>

#include "math/vec3.h"

enum { LATTICE_BITS = 36 };

// Twice the greatest rounding error of lattice_volume.
#define LATTICE_TRUSTED 0x1p61

static inline uint64_t lattice_wrap(double whole) {
    return (uint64_t)(int64_t)whole;
}

static inline double lattice_unwrap(uint64_t bits) {
    return bits >> 63 ? -(double)(0 - bits) : (double)bits;
}

static inline uint64_t lattice_wrapped_minor(double a, double b, double c, double d) {
    return lattice_wrap(a) * lattice_wrap(b) - lattice_wrap(c) * lattice_wrap(d);
}

static inline double lattice_minor(double a, double b, double c, double d) {
    double rounded = a * b - c * d;
    return fabs(rounded) > LATTICE_TRUSTED ? rounded
                                           : lattice_unwrap(lattice_wrapped_minor(a, b, c, d));
}

// (b − a) × (c − a), to twelve digits or better. Zero only if the three are in line.
static inline Vec3 lattice_normal(Vec3 a, Vec3 b, Vec3 c) {
    Vec3 u = vec3_sub(b, a), v = vec3_sub(c, a);
    return vec3(lattice_minor(u.y, v.z, u.z, v.y), lattice_minor(u.z, v.x, u.x, v.z),
                lattice_minor(u.x, v.y, u.y, v.x));
}

// lattice_normal(a, b, c) · (point − a), with the right sign.
static inline double lattice_volume(Vec3 a, Vec3 b, Vec3 c, Vec3 point) {
    Vec3 u = vec3_sub(b, a), v = vec3_sub(c, a), w = vec3_sub(point, a);
    double rounded = vec3_dot(vec3_cross(u, v), w);
    if (fabs(rounded) > LATTICE_TRUSTED)
        return rounded;
    return lattice_unwrap(lattice_wrapped_minor(u.y, v.z, u.z, v.y) * lattice_wrap(w.x) +
                          lattice_wrapped_minor(u.z, v.x, u.x, v.z) * lattice_wrap(w.y) +
                          lattice_wrapped_minor(u.x, v.y, u.y, v.x) * lattice_wrap(w.z));
}

#endif
