#include "shape/rays.h"

#include "shape/surface.h"

enum {
    RAYS_PER_CHUNK = 256,
    RAYS_WORTH_A_THREAD = 512, // fewer are cast sooner than a thread starts
};

bool thud_shape_blocks_ray(const Shape *shape, const Ray *ray) {
    RayHit hit;
    const SurfaceKind *surface = shape->kind->surface;
    return surface ? surface->blocks_ray(shape, ray) : shape_raycast(shape, ray, &hit);
}

void thud_shape_raycast_batch(const Shape *shape, const Ray *rays, size_t count, HitDetail detail,
                              RayHit *hits) {
    const SurfaceKind *surface = shape->kind->surface;
    if (surface && surface->raycast_batch) {
        surface->raycast_batch(shape, rays, count, detail, hits);
        return;
    }
    for (size_t i = 0; i < count; i++)
        if (!shape_raycast(shape, &rays[i], &hits[i]))
            hits[i] = (RayHit){.distance = RAY_MISS, .triangle = NO_TRIANGLE};
}

typedef struct Volley {
    const Shape *shape;
    const Points *origins, *directions;
    double max;
    double *distances;
} Volley;

static void cast_range(const void *context, size_t begin, size_t end) {
    const Volley *volley = context;
    Ray rays[RAYS_PER_CHUNK];
    RayHit hits[RAYS_PER_CHUNK];
    size_t count = 0;
    do {
        rays[count] =
            (Ray){points_at(volley->origins, begin + count),
                  vec3_normalize(points_at(volley->directions, begin + count)), volley->max};
    } while (begin + ++count < end);
    thud_shape_raycast_batch(volley->shape, rays, count, WITHOUT_NORMALS, hits);
    for (size_t i = 0; i < count; i++)
        volley->distances[begin + i] = hits[i].distance;
}

void thud_shape_raycast_many(const Shape *shape, const Points *origins, const Points *directions,
                             double max, int threads, double *distances, const Reporter *reporter) {
    size_t useful = origins->count / RAYS_WORTH_A_THREAD;
    if (useful > MAX_THREADS)
        useful = MAX_THREADS;
    if ((size_t)threads > useful)
        threads = useful > 0 ? (int)useful : 1;
    thud_system_run_parallel(cast_range, &(Volley){shape, origins, directions, max, distances},
                             origins->count, RAYS_PER_CHUNK, threads, reporter);
}

static bool half_space_height_at(const Shape *shape, double x, double z, RayHit *hit) {
    Vec3 normal = shape->extent, point = shape->position;
    if (fabs(normal.y) < 1e-15)
        return false;
    double height = point.y - (normal.x * (x - point.x) + normal.z * (z - point.z)) / normal.y;
    *hit = (RayHit){height, normal.y > 0 ? normal : vec3_negate(normal), .triangle = NO_TRIANGLE};
    return true;
}

bool thud_shape_height_at(const Shape *shape, double x, double z, RayHit *hit) {
    const SurfaceKind *surface = shape->kind->surface;
    if (surface && shape->is_only_shifted)
        return surface->height_at(shape, x, z, hit);
    if (shape->kind->family == FAMILY_HALF_SPACE)
        return half_space_height_at(shape, x, z, hit);
    // Starting only just above the top leaves the most digits for the height.
    Aabb bounds = shape_bounds(shape);
    double size = vec3_max_abs(vec3_sub(bounds.max, bounds.min));
    double start = bounds.max.y + 1e-6 * size + 1e-12 * fabs(bounds.max.y);
    if (!shape_raycast(shape, &(Ray){{x, start, z}, {0, -1, 0}, INFINITY}, hit))
        return false;
    hit->distance = start - hit->distance;
    return true;
}
