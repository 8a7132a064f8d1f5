#include "move/wall_exit.h"

#include "shape/pairs.h"

enum { MAX_FACES_PASSED = 32 };

typedef enum Progress { STILL_INSIDE, OUTSIDE, BARRED, BARRED_BY_GROUND } Progress;

static FoundList blockers_in(Body *body, Aabb box) {
    FoundList list = {0};
    if (body->status == STATUS_OK && body->probes_left > 0)
        body->status = world_obstacles(body->world, box, &body->blockers, &list);
    body->probes_left -= (int64_t)list.count;
    return body->status == STATUS_OK ? list : (FoundList){0};
}

static bool is_piece_at(Body *body, const Shape *shape, Vec3 point, Look look) {
    return shape->kind->surface ? is_in_mesh_wall(body, shape, point, look)
                                : shape_contains_point(shape, point);
}

bool is_in_wall(Body *body, Vec3 point) {
    FoundList near = blockers_in(body, (Aabb){point, point});
    Shape storage;
    for (size_t i = 0; i < near.count; i++)
        if (is_piece_at(body, world_shape(body->world, near.entries[i].id, &storage), point,
                        LOOK_CLOSE))
            return true;
    return false;
}

// From inside a piece. The normal points along the ray.
static bool find_next_face(const Shape *piece, const Ray *ray, RayHit *face) {
    if (piece->kind->surface) {
        if (!shape_raycast(piece, ray, face))
            return false;
        face->normal = vec3_negate(face->normal);
        return true;
    }
    Ray back = {ray_at(ray, ray->max), vec3_negate(ray->direction), ray->max};
    if (!shape_raycast(piece, &back, face) || face->distance == 0)
        return false;
    face->distance = ray->max - face->distance;
    return true;
}

// A ray may cross a surface only into or out of that surface's own wall.
static Progress check_surfaces(Body *body, const Ray *ray) {
    FoundList near = blockers_in(body, aabb_of_segment(ray->origin, ray_at(ray, ray->max)));
    for (size_t i = 0; i < near.count; i++) {
        Shape storage;
        const Shape *shape = world_shape(body->world, near.entries[i].id, &storage);
        RayHit hit;
        if (!shape->kind->surface || !shape_raycast(shape, ray, &hit))
            continue;
        bool is_level = body_height_of(body, ray->direction) < 1;
        if (is_level && body_can_walk_on(body, hit.normal))
            return BARRED_BY_GROUND;
        Vec3 beyond = ray_at(ray, hit.distance + body_hair(body));
        if (!is_in_mesh_wall(body, shape, ray->origin, LOOK_QUICK) &&
            !is_in_mesh_wall(body, shape, beyond, LOOK_QUICK))
            return BARRED;
    }
    return STILL_INSIDE;
}

// Moves the ray's origin a hair past the next face of the pieces that it is in.
static Progress pass_face(Body *body, Ray *ray, WallExit *exit) {
    FoundList near = blockers_in(body, (Aabb){ray->origin, ray->origin});
    RayHit nearest = {.distance = INFINITY}, face;
    bool is_inside = false;
    for (size_t i = 0; i < near.count; i++) {
        Shape storage;
        const Shape *shape = world_shape(body->world, near.entries[i].id, &storage);
        if (!is_piece_at(body, shape, ray->origin, LOOK_QUICK))
            continue;
        is_inside = true;
        if (shape->kind->surface)
            exit->mesh = near.entries[i].id;
        if (find_next_face(shape, ray, &face) && face.distance < nearest.distance)
            nearest = face;
    }
    if (!is_inside)
        return body->probes_left > 0 ? OUTSIDE : BARRED;
    double step = nearest.distance + body_hair(body);
    if (step >= ray->max)
        return BARRED;
    Progress progress = check_surfaces(body, &(Ray){ray->origin, ray->direction, step});
    *ray = (Ray){ray_at(ray, step), ray->direction, ray->max - step};
    exit->outward = nearest.normal;
    return progress;
}

bool find_wall_exit(Body *body, Vec3 point, Vec3 direction, WallExit *exit) {
    Progress progress = BARRED_BY_GROUND;
    for (size_t i = 0; i < COUNT_OF(exit_gradients) && progress == BARRED_BY_GROUND; i++) {
        Ray ray = {point, vec3_normalize(vec3_add_scaled(direction, body->up, exit_gradients[i])),
                   thickest_wall(body)};
        *exit = (WallExit){.outward = direction};
        progress = STILL_INSIDE;
        for (int faces = 0; faces < MAX_FACES_PASSED && progress == STILL_INSIDE; faces++)
            progress = pass_face(body, &ray, exit);
        exit->way = vec3_sub(ray.origin, point);
    }
    return progress == OUTSIDE;
}
