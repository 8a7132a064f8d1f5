#include "geometry/ray_triangle.h"

#include <float.h>

static double sideways(Vec3 sheared) {
    return fabs(sheared.x) + fabs(sheared.y);
}

// Uses the edge's ends alone, in an order of their own, so that both of its triangles tie exactly.
static double depth_on_edge(Vec3 a, Vec3 b) {
    Vec3 nearer = a.z < b.z ? a : b, farther = a.z < b.z ? b : a;
    if (sideways(farther) == 0)
        return farther.z;
    double share = sideways(nearer) / (sideways(nearer) + sideways(farther));
    return nearer.z + (farther.z - nearer.z) * share;
}

Crossing ray_cross_border(const ShearedRay *ray, const Vec3 ordered[3], double *depth) {
    Vec3 a = sheared_point(ray, ordered[0]), b = sheared_point(ray, ordered[1]),
         c = sheared_point(ray, ordered[2]);
    Vec3 low = vec3_min(vec3_min(a, b), c), high = vec3_max(vec3_max(a, b), c);
    double gap = max_of(max_of(low.x, low.y), -min_of(high.x, high.y));
    double slack = FLT_EPSILON * max_of(max_of(vec3_max_abs(ordered[0]), vec3_max_abs(ordered[1])),
                                        vec3_max_abs(ordered[2]));
    Vec3 weights = sheared_weights(a, b, c);
    double area = weights.x + weights.y + weights.z;
    if (gap > slack || area == 0)
        return CROSSING_NONE;
    weights = vec3_scale(weights, copysign(1, area));

    double least = min_of(min_of(weights.x, weights.y), weights.z);
    if (least >= 0 && gap <= 0) {
        *depth = least > 0        ? sheared_depth(a, b, c, weights)
                 : weights.x == 0 ? depth_on_edge(b, c)
                 : weights.y == 0 ? depth_on_edge(c, a)
                                  : depth_on_edge(a, b);
        return least > 0 ? CROSSING_INSIDE : CROSSING_EDGE;
    }

    Vec3 allowed = vec3_scale(
        vec3(sideways(vec3_sub(b, c)), sideways(vec3_sub(c, a)), sideways(vec3_sub(a, b))), slack);
    bool is_edge_on = fabs(area) <= 4 * (allowed.x + allowed.y + allowed.z);
    if (is_edge_on || weights.x < -allowed.x || weights.y < -allowed.y || weights.z < -allowed.z)
        return CROSSING_NONE;
    *depth = sheared_depth(a, b, c, vec3_max(weights, vec3_splat(0)));
    return CROSSING_GRAZE;
}
