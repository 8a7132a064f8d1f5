#include "move/gather.h"

#include "move/walk.h"
#include "shape/convex_pairs.h"
#include "shape/surface.h"

// A long motion with more than this along it is taken in shorter pieces.
enum { CROWDED = 128 };

typedef struct Gathering {
    Body *body;
    Walker *walker;
    size_t limit;
    ItemId id;
} Gathering;

static void release_buffers(Shared *shared) {
    Walker *walker = (Walker *)shared;
    array_free(shared->allocator, &walker->obstacles);
    array_free(shared->allocator, &walker->solids);
}

Status gather_prepare(World *world) {
    if (!world->walker)
        world->walker = shared_create(&world->allocator, sizeof(Walker), release_buffers);
    return world->walker ? STATUS_OK : STATUS_NO_MEMORY;
}

// NULL if there is no room for one.
static Obstacle *add_obstacle(const Gathering *gathering, uint32_t triangle) {
    Walker *walker = gathering->walker;
    if (walker->obstacles.count == gathering->limit) {
        if (gathering->limit == MAX_OBSTACLES)
            gathering->body->status = STATUS_TOO_LARGE;
        return NULL;
    }
    if (!array_reserve(walker->shared.allocator, &walker->obstacles, walker->obstacles.count + 1)) {
        gathering->body->status = STATUS_NO_MEMORY;
        return NULL;
    }
    Obstacle *obstacle = &walker->obstacles.items[walker->obstacles.count++];
    obstacle->from = gathering->body->position;
    obstacle->is_exact = false;
    obstacle->id = gathering->id;
    obstacle->triangle = triangle;
    return obstacle;
}

static void bound_by_face(const Body *body, Obstacle *obstacle) {
    Vec3 centre = vec3_add(body->position, body->form->offset);
    Vec3 normal = obstacle_face_normal(obstacle);
    if (vec3_dot(normal, vec3_sub(centre, obstacle->corners[0])) < 0)
        normal = vec3_negate(normal);
    // Each corner counts, as the normal of a sliver is rough.
    double gap = INFINITY;
    for (int i = 0; i < 3; i++)
        gap = min_of(gap, vec3_dot(normal, vec3_sub(centre, obstacle->corners[i])));
    obstacle->separation.gap = gap - convex_reach(&body->convex, vec3_negate(normal));
    obstacle->separation.normal = normal;
}

static bool add_triangle(void *context, const SurfaceTriangle *triangle) {
    const Gathering *gathering = context;
    Obstacle *obstacle = add_obstacle(gathering, triangle->index);
    if (!obstacle)
        return false;
    memcpy(obstacle->corners, triangle->corners, sizeof obstacle->corners);
    bound_by_face(gathering->body, obstacle);
    return true;
}

static bool add_solid(const Gathering *gathering, const Shape *solid) {
    Walker *walker = gathering->walker;
    if (!array_push(walker->shared.allocator, &walker->solids, *solid)) {
        gathering->body->status = STATUS_NO_MEMORY;
        return false;
    }
    Obstacle *obstacle = add_obstacle(gathering, NO_TRIANGLE);
    if (!obstacle)
        return false;
    obstacle->solid = walker->solids.count - 1;
    obstacle->separation = (Separation){.gap = -INFINITY};
    return true;
}

static bool gather_box(Body *body, Aabb box, size_t limit) {
    World *world = body->world;
    Gathering gathering = {body, world->walker, limit, NO_ITEM};
    gathering.walker->obstacles.count = gathering.walker->solids.count = 0;
    body->gathered = aabb_empty();
    body->gathers_left--;

    FoundList near;
    if (body->status == STATUS_OK)
        body->status = world_obstacles(world, box, &body->blockers, &near);
    if (body->status != STATUS_OK)
        return false;
    for (size_t i = 0; i < near.count; i++) {
        gathering.id = near.entries[i].id;
        if (gathering.id == body->carrier)
            continue;
        Shape storage;
        const Shape *shape = world_shape(world, gathering.id, &storage);
        const SurfaceKind *surface = shape->kind->surface;
        if (!(surface ? surface->visit_box(shape, box, add_triangle, &gathering)
                      : add_solid(&gathering, shape)))
            return false;
    }
    body->gathered = box;
    return true;
}

bool gather(Body *body, Vec3 motion) {
    Aabb here = aabb_translate(body->form->extent, body->position);
    Aabb swept = aabb_merge(here, aabb_translate(here, motion));
    if (aabb_contains(body->gathered, aabb_expand(swept, 1.5 * body->skin)))
        return true;

    // Leave room to slide aside, step up and snap down, so that one gathering serves a step.
    double aside = min_of(vec3_max_abs(body_flatten(body, motion)), body->size);
    double upright = min_of(max_of(body->settings->step_height, body->settings->snap), body->size);
    Vec3 room = vec3_add_scaled(vec3_splat(2 * body->skin + aside / 2), body->up, upright + aside);
    Aabb box = {vec3_sub(swept.min, room), vec3_add(swept.max, room)};
    bool is_long = vec3_max_abs(motion) > gather_reach(body);
    return gather_box(body, box, is_long ? CROWDED : MAX_OBSTACLES);
}

void gather_for_step(Body *body, Vec3 motion) {
    double length = vec3_max_abs(motion), most = gather_reach(body) / 2;
    gather(body, length > most ? vec3_scale(motion, most / length) : motion);
}

double obstacle_measure(Body *body, Obstacle *obstacle, Vec3 position) {
    Separation *separation = &obstacle->separation;
    if (obstacle->is_exact && vec3_equal(obstacle->from, position))
        return separation->gap;
    Vec3 centre = vec3_add(position, body->form->offset);
    if (obstacle->triangle == NO_TRIANGLE) {
        Shape shape = body->form->shape;
        shape_set_position(&shape, centre);
        solid_separation(&shape, &body->world->walker->solids.items[obstacle->solid], INFINITY,
                         separation);
    } else {
        Convex triangle;
        convex_set_triangle(&triangle, obstacle->corners);
        separation_at(&body->convex, &triangle, vec3_sub(centre, triangle.position), INFINITY,
                      DETAIL_FULL, separation);
        separation->point = vec3_add(separation->point, triangle.position);
    }
    obstacle->from = position;
    obstacle->is_exact = true;
    return separation->gap;
}

bool has_overlap(Body *body) {
    const Walker *walker = body->world->walker;
    for (size_t i = 0; i < walker->obstacles.count; i++)
        if (obstacle_overlaps(body, &walker->obstacles.items[i]))
            return true;
    return false;
}

Hit obstacle_hit(const Body *body, const Obstacle *obstacle) {
    const Separation *separation = &obstacle->separation;
    Vec3 highest =
        obstacle->triangle == NO_TRIANGLE
            ? shape_bounds(&body->world->walker->solids.items[obstacle->solid]).max
            : vec3_max(vec3_max(obstacle->corners[0], obstacle->corners[1]), obstacle->corners[2]);
    return (Hit){.touch = {obstacle->id, obstacle->triangle, separation->normal},
                 .point = separation->point,
                 .top = vec3_axis(highest, body->world->up_axis)};
}
