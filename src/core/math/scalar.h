#ifndef THUD_MATH_SCALAR_H
#define THUD_MATH_SCALAR_H

#include <math.h>
#include <stdbool.h>
#include <stddef.h>

#define PI 3.14159265358979323846

// The largest coordinate or size that is accepted. Products of a few of them cannot overflow.
#define MAX_COORDINATE 1e12

// Unlike fmin and fmax, these compile to one instruction.
static inline double min_of(double a, double b) {
    return a < b ? a : b;
}

static inline double max_of(double a, double b) {
    return a > b ? a : b;
}

static inline size_t smaller(size_t a, size_t b) {
    return a < b ? a : b;
}

static inline double clamp(double value, double low, double high) {
    return min_of(max_of(value, low), high);
}

static inline double square(double value) {
    return value * value;
}

// False for NaN too.
static inline bool is_coordinate(double value) {
    return fabs(value) <= MAX_COORDINATE;
}

#endif
