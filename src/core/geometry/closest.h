// Closest points between points, segments and triangles, any of which may have no length or area.
#ifndef THUD_GEOMETRY_CLOSEST_H
#define THUD_GEOMETRY_CLOSEST_H

#include "math/vec3.h"

typedef struct ClosestPoints {
    Vec3 first, second;
} ClosestPoints;

Vec3 closest_on_segment(Vec3 a, Vec3 b, Vec3 point);
Vec3 closest_on_triangle(const Vec3 corners[3], Vec3 point);

ClosestPoints closest_segment_segment(Vec3 a, Vec3 b, Vec3 c, Vec3 d);
ClosestPoints closest_segment_triangle(Vec3 a, Vec3 b, const Vec3 corners[3]);

#endif
