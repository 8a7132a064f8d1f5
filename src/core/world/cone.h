// The cone of an observer's sight.
#ifndef THUD_WORLD_CONE_H
#define THUD_WORLD_CONE_H

#include "base/compiler.h"
#include "math/aabb.h"

typedef struct Cone {
    Vec3 facing;
    double cosine; // from cone_cosine
} Cone;

// The cosine of a cone that holds everything. Being below -1 spares cone_holds a special case.
#define FULL_CIRCLE (-2.0)

// For a cone of full angle `fov`.
double cone_cosine(double fov);

// Compares squares, keeping their signs, so that it takes no root.
ALWAYS_INLINE bool cone_holds(const Cone *cone, Vec3 offset, double distance_squared) {
    double ahead = vec3_dot(offset, cone->facing);
    return ahead * fabs(ahead) >= cone->cosine * fabs(cone->cosine) * distance_squared;
}

// A box around the part of the cone that is within `radius` of `center`.
Aabb cone_bounds(const Cone *cone, Vec3 center, double radius);

// False only if the box is wholly outside. The cone is less than the full circle.
bool cone_may_meet(const Cone *cone, Vec3 apex, const Aabb *box);

#endif
