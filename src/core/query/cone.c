#include "query/cone.h"

#include <float.h>

#include "math/turn.h"

#define ROUNDING (8 * DBL_EPSILON)

double thud_cone_cosine(double fov) {
    // A target on the very edge of the cone is inside it.
    return fov >= 2 * PI ? FULL_CIRCLE : thud_sine_cosine(PI / 2 - fov / 2).sine - 1e-14;
}

// How far a cone of radius 1 reaches along an axis, whose cosine with the cone's own is `facing`.
ALWAYS_INLINE double cone_reach(double facing, double cosine, double across) {
    // The addend covers the rounding of the square root near 0.
    double rim = facing * cosine + across + 1e-6;
    // An axis within the cone is reached in full. A branch on that would be mispredicted.
    return min_of(max_of(rim, 0.5 + copysign(0.5, facing - cosine)), 1);
}

static Aabb sector_bounds(const Cone *cone, Vec3 center, double radius) {
    Vec3 behind = vec3_splat(1), ahead = behind;
    if (cone->cosine > -1 && radius < INFINITY) {
        double cosine = cone->cosine, sine_squared = 1 - square(cosine);
        Vec3 f = cone->facing;
        Vec3 across = vec3(sqrt(fabs(sine_squared * (1 - square(f.x)))),
                           sqrt(fabs(sine_squared * (1 - square(f.y)))),
                           sqrt(fabs(sine_squared * (1 - square(f.z)))));
        ahead = vec3(cone_reach(f.x, cosine, across.x), cone_reach(f.y, cosine, across.y),
                     cone_reach(f.z, cosine, across.z));
        behind = vec3(cone_reach(-f.x, cosine, across.x), cone_reach(-f.y, cosine, across.y),
                      cone_reach(-f.z, cosine, across.z));
    }
    // The squares of shorter distances vanish.
    radius = radius * (1 + ROUNDING) + 1e-150;
    return (Aabb){vec3_add_scaled(center, behind, -radius), vec3_add_scaled(center, ahead, radius)};
}

static Vec3 eye_margin(const Cone *cone) {
    return vec3_scale(vec3_abs(cone->up), cone->eye_spread * (1 + ROUNDING));
}

Aabb thud_cone_bounds(const Cone *cone, Vec3 center, double radius) {
    Aabb box = sector_bounds(cone, center, radius + cone->eye_spread);
    if (cone->eye_spread == 0)
        return box;
    box = (Aabb){vec3_sub(box.min, eye_margin(cone)), vec3_add(box.max, eye_margin(cone))};
    return aabb_intersection(box, sector_bounds(&(Cone){.cosine = FULL_CIRCLE}, center, radius));
}

// Compares the angle to the box's bounding sphere with that of the cone.
bool thud_cone_may_meet(const Cone *cone, Vec3 apex, const Aabb *box) {
    Vec3 offset = vec3_sub(aabb_center(*box), apex);
    double distance = vec3_length(offset);
    double radius = vec3_length(vec3_add(aabb_half_extents(*box), eye_margin(cone)));
    radius += 1e-6 * distance + ROUNDING * vec3_max_abs(apex);
    double sine = sqrt(1 - square(cone->cosine));
    if (distance <= radius || (cone->cosine < 0 && radius >= sine * distance))
        return true;
    double tangent = sqrt(square(distance) - square(radius));
    return vec3_dot(offset, cone->facing) >= cone->cosine * tangent - sine * radius;
}
