#include "move/wall_exit.h"

#include "shape/compound.h"
#include "shape/pairs.h"
#include "shape/solid_mesh.h"

enum { MAX_FACES_PASSED = 32 };

typedef enum Progress { STILL_INSIDE, OUTSIDE, BARRED, BARRED_BY_GROUND } Progress;

static FoundList blockers_in(Body *body, Aabb box) {
    FoundList list = {0};
    Filter scenery = body_scenery(body);
    if (body->status == STATUS_OK && body->probes_left > 0)
        body->status = thud_query_obstacles(body->context, box, &scenery, &list);
    body->probes_left -= (int64_t)list.count;
    return body->status == STATUS_OK ? list : (FoundList){0};
}

static bool holds_its_inside(const Shape *shape) {
    return !shape->kind->surface || shape->is_solid;
}

static bool is_piece_at(const Shape *shape, Vec3 point) {
    return holds_its_inside(shape) && thud_shape_contains_point(shape, point);
}

bool thud_is_in_wall(Body *body, Vec3 point) {
    FoundList near = blockers_in(body, (Aabb){point, point});
    Shape storage;
    for (size_t i = 0; i < near.count; i++)
        if (!body_takes_for_character(body, near.entries[i].id) &&
            is_piece_at(world_shape(body->world, near.entries[i].id, &storage), point))
            return true;
    return false;
}

static bool find_far_face(const Shape *solid, const Ray *ray, RayHit *face) {
    Ray back = {ray_at(ray, ray->max), vec3_negate(ray->direction), ray->max};
    if (!shape_raycast(solid, &back, face) || face->distance == 0)
        return false;
    face->distance = ray->max - face->distance;
    return true;
}

typedef struct FaceSearch {
    const Ray *ray;
    RayHit nearest;
} FaceSearch;

static bool keep_nearest_face(void *context, const Shape *solid, uint32_t index) {
    (void)index;
    FaceSearch *search = context;
    RayHit face;
    if (thud_shape_contains_point(solid, search->ray->origin) &&
        find_far_face(solid, search->ray, &face) && face.distance < search->nearest.distance)
        search->nearest = face;
    return true;
}

// From inside a piece. The normal points along the ray.
static bool find_next_face(const Shape *piece, const Ray *ray, RayHit *face) {
    if (piece->kind->family == FAMILY_COMPOUND) {
        FaceSearch search = {ray, {.distance = INFINITY}};
        thud_compound_visit_box(piece, (Aabb){ray->origin, ray->origin}, keep_nearest_face,
                                &search);
        *face = search.nearest;
        return face->distance < INFINITY;
    }
    if (piece->kind->surface) {
        Shape surface = solid_mesh_surface(piece);
        if (!shape_raycast(&surface, ray, face))
            return false;
        face->normal = vec3_negate(face->normal);
        return true;
    }
    return find_far_face(piece, ray, face);
}

// The way out may cross no surface but that of a solid.
static Progress check_surfaces(Body *body, const Ray *ray) {
    FoundList near = blockers_in(body, aabb_of_segment(ray->origin, ray_at(ray, ray->max)));
    for (size_t i = 0; i < near.count; i++) {
        Shape storage;
        const Shape *shape = world_shape(body->world, near.entries[i].id, &storage);
        RayHit hit;
        if (holds_its_inside(shape) || !shape_raycast(shape, ray, &hit))
            continue;
        bool is_level = body_height_of(body, ray->direction) < 1;
        return is_level && body_can_walk_on(body, hit.normal) ? BARRED_BY_GROUND : BARRED;
    }
    return STILL_INSIDE;
}

// Moves the ray's origin a little past the next face of the pieces that it is in.
static Progress pass_face(Body *body, Ray *ray, WallExit *exit) {
    FoundList near = blockers_in(body, (Aabb){ray->origin, ray->origin});
    RayHit nearest = {.distance = INFINITY}, face;
    bool is_inside = false;
    for (size_t i = 0; i < near.count; i++) {
        Shape storage;
        const Shape *shape = world_shape(body->world, near.entries[i].id, &storage);
        if (!is_piece_at(shape, ray->origin))
            continue;
        is_inside = true;
        if (find_next_face(shape, ray, &face) && face.distance < nearest.distance)
            nearest = face;
    }
    if (!is_inside)
        return body->probes_left > 0 ? OUTSIDE : BARRED;
    double step = nearest.distance + body_epsilon(body);
    if (step >= ray->max)
        return BARRED;
    Progress progress = check_surfaces(body, &(Ray){ray->origin, ray->direction, step});
    *ray = (Ray){ray_at(ray, step), ray->direction, ray->max - step};
    exit->outward = nearest.normal;
    return progress;
}

// A push gets a body out of one convex solid at any depth, but meets nothing deep inside a mesh.
static double longest_way(Body *body, Vec3 point) {
    double longest = 4 * body->size + body->skin, across = 0;
    FoundList near = blockers_in(body, (Aabb){point, point});
    for (size_t i = 0; i < near.count; i++) {
        const ShapeInstance *instance = body->world->proxies[near.entries[i].id].instance;
        if (instance->shape.is_solid)
            across = max_of(across, vec3_distance(instance->extent.min, instance->extent.max));
    }
    return longest + across;
}

bool thud_find_wall_exit(Body *body, Vec3 point, Vec3 direction, WallExit *exit) {
    double longest = longest_way(body, point);
    Progress progress = BARRED_BY_GROUND;
    for (size_t i = 0; i < COUNT_OF(exit_gradients) && progress == BARRED_BY_GROUND; i++) {
        Ray ray = {point, vec3_normalize(vec3_add_scaled(direction, body->up, exit_gradients[i])),
                   longest};
        *exit = (WallExit){.outward = direction};
        progress = STILL_INSIDE;
        for (int faces = 0; faces < MAX_FACES_PASSED && progress == STILL_INSIDE; faces++)
            progress = pass_face(body, &ray, exit);
        exit->way = vec3_sub(ray.origin, point);
    }
    return progress == OUTSIDE;
}
