// The kinds that a few numbers describe. Sizes are not negative.
#ifndef THUD_SHAPE_PRIMITIVES_H
#define THUD_SHAPE_PRIMITIVES_H

#include "shape/shape.h"

Shape sphere_shape(Vec3 center, double radius);
Shape aabb_shape(Aabb box);
Shape obb_shape(Vec3 center, Vec3 half_extents, Quat rotation);
Shape capsule_shape(Vec3 a, Vec3 b, double radius);
Shape plane_shape(Vec3 point, Vec3 unit_normal);

#endif
