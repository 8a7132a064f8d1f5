// The state of one ray's search through a tree of boxes.
//
// Boxes and triangles are first culled in float32, with a margin wider than any rounding error, so
// culling never drops a hit. What it lets through is decided in doubles, by one piece of code.
#ifndef THUD_BVH_SEARCH_H
#define THUD_BVH_SEARCH_H

#include "bvh/float4.h"
#include "bvh/frame.h"
#include "geometry/ray_triangle.h"
#include "math/ray.h"

// The margin of culling, as a share of the frame's reach. Its errors add up to at most half of
// this.
#define CULL_MARGIN 0x1p-19

// A graze closes cracks at T-junctions and open borders. It yields to a true crossing that is at
// most this share of the reach behind it, which is then the triangle next door.
#define GRAZE_HANDICAP 0x1p-14

// A direction component is raised to this share of the largest, so that no slab test gives NaN.
#define LEAST_SLOPE 0x1p-40F

// The bytes of one side of the eight boxes of a node.
enum { SIDE_SIZE = 8 * sizeof(float) };

typedef struct RaySearch {
    // For slab tests, by axis. Depth is measured along the ray's main axis.
    float depth_per_unit[4];
    // The origin, shifted to widen each box by the margin, times depth_per_unit.
    float entry_offset[4], exit_offset[4];
    unsigned backward;         // a bit for each axis on which the ray runs toward the negative side
    uint32_t facing_planes[3]; // where the sides that face the ray lie in a node, in bytes
    float margin;
    float limit; // a box that begins deeper than this holds nothing better

    ShearedRay ray;
    double start; // the distance that was skipped to bring the origin within reach
    double max;
    double handicap;

    double rank; // of the best hit so far: its depth, plus any handicap
    double distance;
    uint32_t triangle;
    Vec3 corners[3]; // in the order of the ray's axes
    MeshHint hint;   // of a lone ray
} RaySearch;

typedef struct Approach {
    bool arrives;
    Vec3 origin;
    double distance;
} Approach;

// Moves a far origin along the ray to within `reach` of zero, if the ray ever gets there.
Approach thud_search_approach(Vec3 origin, Vec3 direction, double reach);

// Readies the search for boxes alone. The ray's origin is an offset from the frame's, and is moved
// to within reach; its direction need not be unit. False for a miss.
ALWAYS_INLINE bool search_begin_boxes(RaySearch *search, const Frame *frame, Ray *ray) {
    Vec3 origin = ray->origin, direction = ray->direction;
    double max = ray->max;
    search->triangle = NO_TRIANGLE;
    search->distance = RAY_MISS;
    search->start = 0;
    if (vec3_max_abs(origin) > frame->reach) {
        Approach approach = thud_search_approach(origin, direction, frame->reach);
        if (!approach.arrives || approach.distance > max)
            return false;
        origin = ray->origin = approach.origin;
        search->start = approach.distance;
    }
    search->margin = (float)(frame->reach * CULL_MARGIN);
    double deepest = (max * (1 + 1e-15) - search->start) * vec3_max_abs(direction);
    search->limit = (float)min_of(deepest, 4 * frame->reach) + search->margin;

    Float4 along = float4_set((float)direction.x, (float)direction.y, (float)direction.z, 1);
    Float4 from = float4_set((float)origin.x, (float)origin.y, (float)origin.z, 0);
    Float4 speed = float4_splat((float)vec3_max_abs(direction));
    Float4 signs = float4_signs(along);
    Float4 size = float4_max(float4_abs(along), float4_mul(speed, float4_splat(LEAST_SLOPE)));
    Float4 shift = float4_mul(signs, float4_splat(search->margin));
    Float4 per_unit = float4_div(float4_mul(speed, signs), size);
    float4_store(search->depth_per_unit, per_unit);
    float4_store(search->entry_offset, float4_mul(float4_add(from, shift), per_unit));
    float4_store(search->exit_offset, float4_mul(float4_sub(from, shift), per_unit));
    search->backward = float4_at_most(signs, float4_splat(0));
    for (unsigned axis = 0; axis < 3; axis++)
        search->facing_planes[axis] = (2 * axis + (search->backward >> axis & 1)) * SIDE_SIZE;
    return true;
}

// The rest of the set-up, which a ray that reaches no triangle can do without.
ALWAYS_INLINE void search_begin_triangles(RaySearch *search, const Frame *frame, const Ray *ray) {
    search->ray = sheared_ray(ray->origin, ray->direction);
    search->max = ray->max;
    search->handicap = frame->reach * GRAZE_HANDICAP;
    search->rank = INFINITY;
}

// From the geometry's coordinates.
ALWAYS_INLINE Ray ray_in_frame(const Frame *frame, const Ray *ray) {
    // Copied whole, it would be loaded across two stores that are still under way, and wait.
    Vec3 direction = vec3(ray->direction.x, ray->direction.y, ray->direction.z);
    return (Ray){vec3_sub(ray->origin, frame->origin), direction, ray->max};
}

// Both parts, for a ray in the geometry's coordinates.
ALWAYS_INLINE bool search_begin(RaySearch *search, const Frame *frame, const Ray *ray) {
    Ray offset = ray_in_frame(frame, ray);
    if (!search_begin_boxes(search, frame, &offset))
        return false;
    search_begin_triangles(search, frame, &offset);
    return true;
}

// Keeps the triangle if it is the best hit so far. Its corners are in the order of the ray's axes.
ALWAYS_INLINE void search_try(RaySearch *search, const Vec3 corners[3], uint32_t triangle) {
    double depth;
    Crossing crossing = ray_cross_ordered(&search->ray, corners, &depth);
    if (crossing == CROSSING_NONE || depth < 0)
        return;
    double rank = crossing == CROSSING_GRAZE ? depth + search->handicap : depth;
    if (rank >= search->rank && (rank > search->rank || triangle > search->triangle))
        return;
    double distance = search->start + depth / search->ray.speed;
    if (distance > search->max)
        return;
    search->rank = rank;
    search->distance = distance;
    search->triangle = triangle;
    for (int i = 0; i < 3; i++)
        search->corners[i] = corners[i];
    float limit = (float)rank + search->margin;
    search->limit = limit < search->limit ? limit : search->limit;
}

// The hit's normal is of any length, perhaps zero, and may face either way.
ALWAYS_INLINE bool search_finish(const RaySearch *search, RayHit *hit) {
    if (search->triangle == NO_TRIANGLE)
        return false;
    const Vec3 *corners = search->corners;
    Vec3 ordered = vec3_cross(vec3_sub(corners[1], corners[0]), vec3_sub(corners[2], corners[0]));
    double normal[3];
    normal[search->ray.axes[0]] = ordered.x;
    normal[search->ray.axes[1]] = ordered.y;
    normal[search->ray.axes[2]] = ordered.z;
    *hit =
        (RayHit){search->distance, {normal[0], normal[1], normal[2]}, .triangle = search->triangle};
    return true;
}

#endif
