#include "move/gather.h"

#include "move/blockers.h"
#include "move/heap.h"
#include "move/pieces.h"
#include "move/ride.h"

// A long motion with more than this along it is taken in shorter parts.
enum { CROWDED = 128 };

// With this many blockers found, it first looks whether it is in a heap and can do without them.
enum { MANY_BLOCKERS = 16 };

typedef struct Gathering {
    PieceVisitor visitor;
    Body *body;
    ObstacleArray *list;
    size_t limit;
    ItemId id;
} Gathering;

// NULL if there is no room for one.
static Obstacle *add_obstacle(const Gathering *gathering, uint32_t triangle) {
    Body *body = gathering->body;
    ObstacleArray *list = gathering->list;
    if (list->count == gathering->limit) {
        if (gathering->limit == MAX_OBSTACLES)
            body->status = STATUS_TOO_LARGE;
        return NULL;
    }
    if (!array_reserve(body->scratch->shared.allocator, list, list->count + 1)) {
        body->status = STATUS_NO_MEMORY;
        return NULL;
    }
    Obstacle *obstacle = &list->items[list->count++];
    obstacle->from = body->position;
    obstacle->is_exact = false;
    obstacle->id = gathering->id;
    obstacle->triangle = triangle;
    obstacle->solid = NO_SOLID;
    return obstacle;
}

static bool add_triangle(void *context, const SurfaceTriangle *triangle) {
    const Gathering *gathering = context;
    Obstacle *obstacle = add_obstacle(gathering, triangle->index);
    if (!obstacle)
        return false;
    const Body *body = gathering->body;
    const Vec3 *corners = triangle->corners;
    memcpy(obstacle->corners, corners, sizeof obstacle->corners);
    Vec3 offset = vec3_sub(vec3_add(body->position, body->instance->offset), corners[0]);
    obstacle->separation.gap =
        triangle_plane_gap(&body->convex, vec3_sub(corners[1], corners[0]),
                           vec3_sub(corners[2], corners[0]), offset, &obstacle->separation.normal);
    return true;
}

static bool add_solid(void *context, const Shape *solid, uint32_t index) {
    const Gathering *gathering = context;
    Body *body = gathering->body;
    MoveScratch *scratch = body->scratch;
    // Each piece of a compound is left as a solid of its own would be.
    if (index != NO_TRIANGLE && body->leaves_solids &&
        thud_shape_contains_point(solid, body_middle_now(body)))
        return true;
    if (!array_push(scratch->shared.allocator, &scratch->solids, *solid)) {
        body->status = STATUS_NO_MEMORY;
        return false;
    }
    Obstacle *obstacle = add_obstacle(gathering, index);
    if (!obstacle)
        return false;
    obstacle->solid = (int32_t)scratch->solids.count - 1;
    obstacle->separation = (Separation){.gap = -INFINITY};
    return true;
}

// One that stands on the body goes where the body goes. A fellow rider that has yet to take its
// step is met where its ground will have carried it, so the order of the calls does not matter.
static bool add_character(Gathering *gathering) {
    Body *body = gathering->body;
    const Touch *ground = thud_move_ground(body->world, gathering->id);
    if (ground && ground->id == body->id)
        return true;
    Shape storage;
    Shape shape = *world_shape(body->world, gathering->id, &storage);
    if (shape.kind->family != FAMILY_CONVEX) {
        gathering->list = &body->scratch->obstacles;
        return visit_pieces(&shape, body->gathered, &gathering->visitor);
    }
    if (ground && !vec3_is_zero(body->ride) &&
        world_character(body->world, gathering->id)->mover == MOVER_WALK) {
        body->depends_on_carrier |= world_is_character(body->world, ground->id);
        shape_set_position(&shape,
                           vec3_add(shape.position, thud_ride_motion(body->world, gathering->id)));
    }
    gathering->list = &body->scratch->characters;
    return add_solid(gathering, &shape, NO_TRIANGLE);
}

static bool add_item(Gathering *gathering, Aabb box) {
    const Body *body = gathering->body;
    ItemId id = gathering->id;
    if (body_takes_for_character(body, id))
        return add_character(gathering);
    if (!(body->meets & MEETS_MOVED) && thud_move_notice_of(body->world, body->id, id))
        return true;
    Shape storage;
    const Shape *shape = world_shape(body->world, id, &storage);
    if (body->leaves_solids && (shape->kind->family == FAMILY_CONVEX || shape->is_solid) &&
        thud_shape_contains_point(shape, body_middle_now(body)))
        return true;
    gathering->list = &body->scratch->obstacles;
    return visit_pieces(shape, box, &gathering->visitor);
}

static Status list_blockers(const Body *body, Aabb box, size_t enough, FoundList *list) {
    if (!body->is_in_heap)
        return (body->is_in_clearing ? thud_list_blocking_characters : thud_list_blockers)(
            body->context, body->id, box, enough, list);
    list->count = 0;
    Filter scenery = body_scenery(body);
    return body->is_in_clearing ? STATUS_OK
                                : thud_query_obstacles(body->context, box, &scenery, list);
}

static bool find_blockers(Body *body, Aabb box, size_t enough, FoundList *list) {
    body->seen = aabb_merge(body->seen, box);
    if (body->status == STATUS_OK)
        body->status = list_blockers(body, box, enough, list);
    return body->status == STATUS_OK;
}

static bool may_be_heap(const Body *body, const FoundList *near) {
    size_t count = 0;
    for (size_t i = 0; i < near->count; i++)
        count += body_may_heap_with(body, near->entries[i].id);
    return count >= HEAP || near->count >= MANY_BLOCKERS;
}

// For a box that holds the body.
static bool find_blockers_around(Body *body, Aabb box, FoundList *near) {
    if (!find_blockers(body, box, MANY_BLOCKERS, near))
        return false;
    if (near->count < HEAP || body->is_in_heap || !may_be_heap(body, near))
        return true;
    body->is_in_heap = thud_is_in_heap(body);
    return (!body->is_in_heap && near->count < MANY_BLOCKERS) ||
           find_blockers(body, box, SIZE_MAX, near);
}

// The riders that are still where the ground was.
static bool add_riders_behind(Gathering *gathering, Aabb box) {
    Body *body = gathering->body;
    FoundList near;
    if (!find_blockers(body, aabb_translate(box, vec3_negate(body->ride)), SIZE_MAX, &near))
        return false;
    for (size_t i = 0; i < near.count; i++) {
        gathering->id = near.entries[i].id;
        if (world_is_character(body->world, gathering->id) &&
            !aabb_overlaps(box, proxy_bounds(&body->world->proxies[gathering->id])) &&
            !add_character(gathering))
            return false;
    }
    return true;
}

static void admit_characters(Body *body) {
    MoveScratch *scratch = body->scratch;
    for (size_t i = 0; i < scratch->characters.count; i++) {
        Obstacle *other = &scratch->characters.items[i];
        if (!obstacle_is_within(body, other, 0) &&
            !array_push(scratch->shared.allocator, &scratch->obstacles, *other))
            body->status = STATUS_NO_MEMORY;
    }
}

static bool gather_box(Body *body, Aabb box, size_t limit) {
    MoveScratch *scratch = body->scratch;
    Gathering gathering = {{add_triangle, add_solid}, body, .limit = limit};
    scratch->obstacles.count = scratch->characters.count = scratch->solids.count = 0;
    body->gathered = box;
    body->gathers_left--;

    FoundList near;
    bool is_whole = find_blockers_around(body, box, &near);
    for (size_t i = 0; is_whole && i < near.count; i++) {
        gathering.id = near.entries[i].id;
        is_whole = add_item(&gathering, box);
    }
    if (is_whole && !vec3_is_zero(body->ride))
        is_whole = add_riders_behind(&gathering, box);
    if (!is_whole)
        body->gathered = aabb_empty();
    else if (body->meets & MEETS_CHARACTERS)
        admit_characters(body);
    return is_whole;
}

static bool gather_whole(Body *body, Vec3 motion) {
    Aabb here = body_bounds(body);
    Aabb swept = aabb_merge(here, aabb_translate(here, motion));
    if (aabb_contains(body->gathered, aabb_expand(swept, 1.5 * body->skin)))
        return true;

    // Leave room to slide aside, step up and snap down, so that one gathering serves a step.
    double aside = min_of(vec3_max_abs(body_flatten(body, motion)), body->size);
    double upright = min_of(max_of(body->settings->step_height, body->settings->snap), body->size);
    Vec3 room = vec3_add_scaled(vec3_splat(2 * body->skin + aside / 2), vec3_abs(body->up),
                                upright + aside);
    Aabb box = {vec3_sub(swept.min, room), vec3_add(swept.max, room)};
    bool is_long = vec3_max_abs(motion) > gather_reach(body);
    return gather_box(body, box, is_long ? CROWDED : MAX_OBSTACLES);
}

double thud_gather(Body *body, Vec3 motion) {
    double share = 1;
    while (body->gathers_left > 0 && body->status == STATUS_OK) {
        if (gather_whole(body, vec3_scale(motion, share)))
            return share;
        share /= 2;
    }
    return 0;
}

void thud_gather_for_step(Body *body, Vec3 motion) {
    double length = vec3_max_abs(motion), most = gather_reach(body) / 2;
    thud_gather(body, length > most ? vec3_scale(motion, most / length) : motion);
}

void thud_body_set_meets(Body *body, unsigned meets) {
    bool only_admits = (body->meets | MEETS_CHARACTERS) == meets && meets != body->meets;
    body->meets = meets;
    if (only_admits && body->gathered.min.x <= body->gathered.max.x)
        admit_characters(body);
    else
        body->gathered = aabb_empty();
}
