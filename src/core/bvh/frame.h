// Triangles are stored as float32 offsets from a double-precision origin, which keeps their
// precision anywhere in the world.
#ifndef THUD_BVH_FRAME_H
#define THUD_BVH_FRAME_H

#include "math/aabb.h"

typedef struct Frame {
    Vec3 origin;
    Aabb bounds;  // of the offsets
    double reach; // a power of two, a little beyond every offset
} Frame;

// An origin on one axis for values about `center`, in geometry that is `size` across. It is zero
// when that loses little, and else a round number, so that float32 input is stored exactly.
static inline double frame_choose_origin(double center, double size) {
    if (fabs(center) <= size)
        return 0;
    if (size < fabs(center) * 1e-15)
        return center;
    int exponent;
    (void)frexp(size, &exponent);
    return ldexp(trunc(ldexp(center, 4 - exponent)), exponent - 4);
}

// The same on each axis, for geometry with these bounds.
static inline Vec3 frame_origin_for(Aabb bounds) {
    Vec3 center = aabb_center(bounds);
    double size = vec3_max_abs(vec3_sub(bounds.max, bounds.min));
    return vec3(frame_choose_origin(center.x, size), frame_choose_origin(center.y, size),
                frame_choose_origin(center.z, size));
}

static inline void frame_set_bounds(Frame *frame, Aabb bounds) {
    // The lower limit keeps the squares of a search's tolerances within the range of a float.
    double farthest = max_of(max_of(vec3_max_abs(bounds.min), vec3_max_abs(bounds.max)), 1e-12);
    int exponent;
    (void)frexp(farthest * 1.01, &exponent);
    frame->bounds = bounds;
    frame->reach = ldexp(1, exponent);
}

// A query box as offsets, cut down so that it fits in floats. Rounding to float keeps order, so a
// stored offset that is inside it stays inside.
static inline Aabb frame_clip_box(const Frame *frame, Aabb box) {
    Aabb range = aabb_around(vec3_splat(0), vec3_splat(frame->reach));
    box = aabb_translate(box, vec3_negate(frame->origin));
    return (Aabb){aabb_closest_point(range, box.min), aabb_closest_point(range, box.max)};
}

#endif
