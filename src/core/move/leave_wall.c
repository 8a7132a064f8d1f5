#include "move/leave_wall.h"

#include "shape/pairs.h"

enum { MAX_FACES_TRIED = 64 };

// The cosine below which two normals point against each other.
#define OPPOSED (-0.9)

typedef struct Face {
    Vec3 outward;    // by its winding
    double distance; // of its plane from the body's middle; positive if the middle is behind it
} Face;

// All the way if there is room, so that the joints between a wall's pieces do not push it aside.
static bool move_past(Body *body, Face face) {
    body->position = vec3_add_scaled(body->position, face.outward, face.distance + body->skin);
    double rest = convex_reach(&body->convex, vec3_negate(face.outward));
    ItemRayHit hit;
    if (!body_raycast(body, body_middle_now(body), face.outward, 2 * rest, &hit))
        body->position = vec3_add_scaled(body->position, face.outward, rest);
    return gather(body, vec3_splat(0));
}

bool leave_thin_wall(Body *body, const Obstacle *nearer) {
    const Walker *walker = body->world->walker;
    if (nearer->triangle == NO_TRIANGLE)
        return false;
    double thickness;
    Vec3 middle = vec3_add(body->position, body_middle(body, &thickness));
    Vec3 inward = nearer->separation.normal;
    double inside = vec3_dot(inward, vec3_sub(middle, nearer->separation.point));
    for (size_t i = 0; i < walker->obstacles.count; i++) {
        Obstacle *other = &walker->obstacles.items[i];
        if (other->id != nearer->id || !obstacle_is_within(body, other, 0))
            continue;
        const Separation *face = &other->separation;
        double width = inside + vec3_dot(face->normal, vec3_sub(middle, face->point));
        if (vec3_dot(face->normal, inward) < OPPOSED && inside >= 0 && width <= thickness)
            return move_past(body, (Face){vec3_negate(inward), inside});
    }
    return false;
}

static Face face_of(const Shape *mesh, const Obstacle *triangle, Vec3 middle) {
    bool is_mirrored = mat3_determinant(&mesh->basis) < 0;
    Vec3 outward = vec3_scale(obstacle_face_normal(triangle), is_mirrored ? -1 : 1);
    return (Face){outward, vec3_dot(outward, vec3_sub(triangle->corners[0], middle))};
}

// Whether it is a triangle of a closed mesh that holds `middle`, and faces away from it.
static bool is_inside_mesh(const Body *body, const Obstacle *obstacle, Vec3 middle) {
    Shape storage;
    const Shape *mesh = world_shape(body->world, obstacle->id, &storage);
    return obstacle->triangle != NO_TRIANGLE && face_of(mesh, obstacle, middle).distance >= 0 &&
           shape_contains_point(mesh, middle);
}

// False unless it is a steep triangle that the body overlaps.
static bool as_wall_face(Body *body, Obstacle *obstacle, Vec3 middle, Face *face) {
    if (obstacle->triangle == NO_TRIANGLE || !obstacle_is_within(body, obstacle, -body->tolerance))
        return false;
    Shape storage;
    *face = face_of(world_shape(body->world, obstacle->id, &storage), obstacle, middle);
    return vec3_length_squared(body_flatten(body, face->outward)) > 0.5;
}

// Whether it is the joint between two pieces of one wall.
static bool is_buried(Body *body, Face face, Vec3 middle) {
    const Walker *walker = body->world->walker;
    for (size_t i = 0; i < walker->obstacles.count; i++) {
        Face other;
        if (as_wall_face(body, &walker->obstacles.items[i], middle, &other) &&
            vec3_dot(other.outward, face.outward) < OPPOSED && other.distance <= 0 &&
            -other.distance <= face.distance + body->skin)
            return true;
    }
    return false;
}

static bool is_back_of_wall(const Body *body, const Obstacle *obstacle, Face face, Vec3 middle) {
    Shape storage;
    const Shape *mesh = world_shape(body->world, obstacle->id, &storage);
    Ray across = {middle, vec3_negate(face.outward),
                  4 * body->form->radius - face.distance - body->skin};
    RayHit hit;
    return across.max > 0 && shape_raycast(mesh, &across, &hit) &&
           is_inside_mesh(body, obstacle, middle);
}

static bool has_ground_outside(Body *body, Face face, Vec3 middle) {
    Vec3 outside = vec3_add_scaled(middle, face.outward, face.distance + body->skin);
    ItemRayHit hit;
    return body_raycast(body, outside, vec3_negate(body->up), INFINITY, &hit);
}

bool leave_closed_wall(Body *body) {
    if (body->was_grounded)
        return false;
    const Walker *walker = body->world->walker;
    Vec3 middle = body_middle_now(body);
    Face nearest = {.distance = INFINITY};
    bool is_in_wall = false;
    int tries_left = MAX_FACES_TRIED;
    for (size_t i = 0; i < walker->obstacles.count && tries_left > 0; i++) {
        Obstacle *obstacle = &walker->obstacles.items[i];
        Face face;
        if (!as_wall_face(body, obstacle, middle, &face) || face.distance < 0)
            continue;
        tries_left--;
        is_in_wall = is_in_wall || is_back_of_wall(body, obstacle, face, middle);
        if (face.distance < nearest.distance && !is_buried(body, face, middle) &&
            has_ground_outside(body, face, middle))
            nearest = face;
    }
    return is_in_wall && nearest.distance < INFINITY && move_past(body, nearest);
}

bool leave_low_block(Body *body, const Obstacle *deepest) {
    Vec3 middle = body_middle_now(body);
    if (body->was_grounded || !is_inside_mesh(body, deepest, middle))
        return false;
    Shape storage;
    Face top = face_of(world_shape(body->world, deepest->id, &storage), deepest, middle);
    return body_can_walk_on(body, top.outward) && move_past(body, top);
}
