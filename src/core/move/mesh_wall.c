#include "move/mesh_wall.h"

#include "geometry/closest.h"
#include "geometry/ray_solids.h"
#include "geometry/ray_triangle.h"
#include "shape/rays.h"
#include "shape/surface_search.h"

enum { MAX_FACES = 64 };

typedef struct Face {
    double distance;
    Vec3 outward; // by its winding
} Face;

// The nearest faces along a ray, in order.
typedef struct Probe {
    SurfaceSearch search;
    Body *body;
    Vec3 origin, direction;
    ShearedRay sheared;
    bool is_mirrored;
    Face faces[MAX_FACES + 1];
    int count;
} Probe;

typedef enum Sight {
    SIGHT_OPEN,
    SIGHT_BACK,   // the ray leaves something that it never entered
    SIGHT_JOINTS, // it runs along a wall of more pieces than it can count
} Sight;

// What is seen from a point with no opening in sight.
typedef struct Enclosure {
    Face backs[LOOK_CLOSE]; // the near ones, each with the distance to its plane
    int count;
    double farthest;
} Enclosure;

// Even steps round a square need no sine, whose last bit differs between C libraries.
Vec3 level_direction(const Body *body, int turn, int turns) {
    Vec3 ahead = {1, 0, 0}, aside = vec3_cross(body->up, ahead);
    for (; turn >= turns / 4; turn -= turns / 4) {
        ahead = aside;
        aside = vec3_cross(body->up, ahead);
    }
    return vec3_normalize(vec3_lerp(ahead, aside, 4.0 * turn / turns));
}

static double entry_bound(const SurfaceSearch *search, Aabb box) {
    const Probe *probe = (const Probe *)search;
    return box_entry(aabb_expand(box, probe->body->skin), probe->origin, probe->direction);
}

static bool add_face(void *context, const SurfaceTriangle *triangle) {
    Probe *probe = context;
    Vec3 corners[3];
    for (int i = 0; i < 3; i++)
        corners[i] = vec3_sub(triangle->corners[i], probe->origin);
    Face face;
    Crossing crossing = ray_cross_triangle(&probe->sheared, corners, &face.distance);
    if ((crossing == CROSSING_INSIDE || crossing == CROSSING_EDGE) && face.distance >= 0 &&
        face.distance <= probe->search.cutoff) {
        Vec3 normal = vec3_normalize(triangle_normal(corners));
        face.outward = probe->is_mirrored ? vec3_negate(normal) : normal;
        // Where two faces lie together, the ray enters first. So a sheet that is modelled from both
        // sides is no wall, and a joint does not end one.
        if (vec3_dot(face.outward, probe->direction) > 0)
            face.distance += body_hair(probe->body);
        int at = probe->count;
        for (; at > 0 && probe->faces[at - 1].distance > face.distance; at--)
            probe->faces[at] = probe->faces[at - 1];
        probe->faces[at] = face;
        if (probe->count < MAX_FACES)
            probe->count++;
        else
            probe->search.cutoff = probe->faces[MAX_FACES].distance;
    }
    return --probe->body->probes_left > 0;
}

static void find_faces(Probe *probe, Vec3 direction, double max) {
    probe->direction = direction;
    probe->sheared = sheared_ray(vec3_splat(0), direction);
    probe->search.cutoff = max;
    probe->count = 0;
    // Most rays meet nothing, which the kernels tell sooner.
    if (--probe->body->probes_left > 0 &&
        shape_blocks_ray(probe->search.surface, &(Ray){probe->origin, direction, max}))
        surface_search(&probe->search);
}

// A level ray may pass under the ground that the wall stands in, which is not part of the count.
static Sight look_along(Probe *probe, Vec3 direction, double max, Face *back) {
    find_faces(probe, direction, max);
    int entered = 0, underground = 0;
    for (int i = 0; i < probe->count; i++) {
        *back = probe->faces[i];
        bool leaves = vec3_dot(back->outward, direction) > 0;
        if (body_can_walk_on(probe->body, back->outward) && (!leaves || underground > 0))
            underground += leaves ? -1 : 1;
        else if (!leaves)
            entered++;
        else if (entered-- == 0)
            return SIGHT_BACK;
    }
    bool is_jointed = probe->count == MAX_FACES &&
                      probe->faces[1].distance - probe->faces[0].distance < probe->body->skin;
    return is_jointed ? SIGHT_JOINTS : SIGHT_OPEN;
}

// One of two rays at right angles crosses a wall at no more than 45° from straight.
static bool may_be_in_wall(Probe *probe) {
    Face back;
    for (int turn = 0; turn < 2; turn++)
        if (look_along(probe, level_direction(probe->body, turn, 4),
                       1.5 * thickest_wall(probe->body), &back) == SIGHT_BACK)
            return true;
    return false;
}

// Between two faces that are back to back.
static bool is_narrow(const Body *body, const Enclosure *enclosure) {
    const Face *backs = enclosure->backs;
    for (int i = 0; i < enclosure->count; i++)
        for (int j = 0; j < i; j++)
            if (vec3_dot(backs[i].outward, backs[j].outward) < OPPOSED &&
                backs[i].distance + backs[j].distance <= thickest_wall(body))
                return true;
    return false;
}

// Under a top that is too low for the body, with the body's feet for a floor if there is none.
static bool is_low(Probe *probe) {
    const Body *body = probe->body;
    Vec3 down = vec3_negate(body->up);
    double legs = convex_reach(&body->convex, down);
    double height = convex_reach(&body->convex, body->up) + legs;
    find_faces(probe, body->up, height);
    if (probe->count == 0 || !body_can_walk_on(body, probe->faces[0].outward))
        return false;
    double above = probe->faces[0].distance;
    find_faces(probe, down, INFINITY);
    return above + (probe->count > 0 ? probe->faces[0].distance : legs) < height;
}

// Returns false at the first ray that finds an opening.
static bool look_around(Probe *probe, Look look, Enclosure *enclosure) {
    enclosure->count = 0;
    enclosure->farthest = 0;
    for (int turn = 0; turn < (int)look; turn++) {
        Vec3 direction = level_direction(probe->body, turn, (int)look);
        Face back;
        Sight sight = look_along(probe, direction, INFINITY, &back);
        if (sight == SIGHT_OPEN)
            return false;
        double distance = sight == SIGHT_BACK ? back.distance : INFINITY;
        enclosure->farthest = max_of(enclosure->farthest, distance);
        if (distance <= 1.5 * thickest_wall(probe->body))
            enclosure->backs[enclosure->count++] =
                (Face){distance * vec3_dot(back.outward, direction), back.outward};
    }
    return probe->body->probes_left > 0;
}

// False for any other kind of shape.
static bool begin_probe(Probe *probe, Body *body, const Shape *mesh, Vec3 origin) {
    probe->search = (SurfaceSearch){mesh, entry_bound, add_face, 0};
    probe->body = body;
    probe->origin = origin;
    probe->is_mirrored = mat3_determinant(&mesh->basis) < 0;
    return mesh->kind == &mesh_kind;
}

bool is_in_mesh_wall(Body *body, const Shape *shape, Vec3 point, Look look) {
    Probe probe;
    Enclosure enclosure;
    if (!begin_probe(&probe, body, shape, point) || !(may_be_in_wall(&probe) || is_low(&probe)) ||
        !look_around(&probe, look, &enclosure))
        return false;
    bool is_pillar = enclosure.farthest <= thickest_wall(body) / 2;
    return is_pillar || is_narrow(body, &enclosure) || is_low(&probe);
}

bool is_sealed_in_mesh(Body *body, const Shape *shape, Vec3 point) {
    Probe probe;
    Enclosure enclosure;
    return begin_probe(&probe, body, shape, point) && look_around(&probe, LOOK_CLOSE, &enclosure);
}

bool meets_back_of_mesh(Body *body, const Shape *shape, Vec3 point, Vec3 direction) {
    Probe probe;
    if (!begin_probe(&probe, body, shape, point))
        return false;
    find_faces(&probe, direction, INFINITY);
    return probe.count > 0 && vec3_dot(probe.faces[0].outward, direction) > 0;
}
