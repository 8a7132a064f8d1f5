#include "move/body.h"

#include <float.h>

#include "query/rays.h"
#include "shape/shape_convex.h"

// These bound the work of a step, however far it goes and whatever it starts in.
enum { MAX_GATHERS = 16384, MAX_PROBES = 1 << 21 };

void thud_body_begin(Body *body, QueryContext *context, ItemId id, const Step *step) {
    const World *world = context->world;
    const ItemProxy *proxy = &world->proxies[id];
    body->context = context;
    body->world = world;
    body->scratch = context->move_scratch;
    body->id = id;
    body->instance = proxy->instance;
    body->settings = world_mover(world, id);
    body->memory = world_character(world, id);
    body->newcomer = (Newcomer){proxy, step->manner == MANNER_MINGLES ? body->memory->items_known
                                                                      : NOTHING_FRESH};
    body->up = world_up(world);
    body->position = proxy->position;
    body->was_put = !(proxy->flags & ITEM_SETTLED);
    body->leaves_solids = body->is_in_clearing = body->is_in_heap = body->is_jostled = false;
    convex_set_shape(&body->convex, &proxy->instance->shape);

    body->size = 2 * vec3_max_abs(aabb_half_extents(proxy->instance->extent));
    double farthest = vec3_max_abs(proxy->position) + vec3_max_abs(proxy->instance->offset);
    double rounding = max_of(16 * DBL_EPSILON * farthest, max_of(1e-7 * body->size, 1e-9));
    body->tolerance = max_of(1e-4 * body->settings->skin, rounding);
    body->skin = max_of(body->settings->skin, 16 * body->tolerance);
    body->give = 0;
    body->min_ground_cosine = walkable_cosine(body->settings);

    body->meets = MEETS_MOVED;
    body->ride = vec3_splat(0);
    body->gathered = body->seen = aabb_empty();
    body->depends_on_carrier = false;
    body->gathers_left = MAX_GATHERS;
    body->probes_left = MAX_PROBES;
    body->crusher = body->was_put ? NO_ITEM : world_resolve(world, body->memory->crusher);
    body->crush_direction = body->memory->crush_direction;
    body->status = STATUS_OK;
}

Status thud_body_finish(const Body *body, Step *step) {
    step->result.position = body->position;
    step->is_on_ray = false;
    step->has_used_body = true;
    step->was_jostled = body->is_jostled;
    step->depends_on_carrier = body->depends_on_carrier;
    step->seen = body->seen;
    step->hover = 0;
    step->crusher = body->crusher;
    step->crush_direction = body->crush_direction;
    return body->status;
}

// It goes round a square, as sin and cos differ between platforms.
Vec3 thud_body_level_direction(const Body *body, unsigned turn, unsigned turns) {
    double along = 4.0 * (turn % turns) / turns;
    int side = (int)along;
    double aside = 2 * (along - side);
    Vec3 first = vec3(1, 0, 0), second = vec3_cross(first, body->up);
    for (int i = 0; i < side; i++) {
        Vec3 next = vec3_negate(first);
        first = second;
        second = next;
    }
    return vec3_normalize(
        vec3_add(vec3_scale(first, min_of(2 - aside, 1)), vec3_scale(second, min_of(aside, 1))));
}

Vec3 thud_body_middle(const Body *body, double *thickness) {
    // A shared instance stands where its first item did, which must not affect the rounding.
    Shape centred = body->instance->shape;
    shape_set_position(&centred, vec3_splat(0));
    const Shape *shape = &centred;
    Vec3 centre = aabb_center(body->convex.bounds);
    *thickness = shape->kind->depth_of(shape, centre);
    if (*thickness > body->size / 16)
        return vec3_add(body->instance->offset, centre);

    // A hull need not hold the centre of its bounds.
    size_t count = shape->kind->corner_count(shape);
    Vec3 mean = {0, 0, 0};
    for (size_t i = 0; i < count; i++)
        mean = vec3_add_scaled(mean, shape->kind->corner(shape, i), 1.0 / (double)count);
    *thickness = max_of(shape->kind->depth_of(shape, mean), 0);
    return vec3_add(body->instance->offset, mean);
}

static ItemRayHit cast_at_scenery(const Body *body, Ray ray, RayPurpose purpose) {
    Filter scenery = body_scenery(body);
    return thud_query_ray(body->context, &ray, &scenery, purpose, (ItemId[2]){0});
}

bool thud_body_raycast(const Body *body, Vec3 origin, Vec3 direction, double max, ItemRayHit *hit) {
    *hit = cast_at_scenery(body, (Ray){origin, direction, max},
                           body->leaves_solids ? RAY_NEAREST_ENTRY : RAY_NEAREST);
    return hit->id;
}

bool thud_body_sees(const Body *body, Vec3 from, Vec3 to) {
    Vec3 way = vec3_sub(to, from);
    return vec3_is_zero(way) ||
           !cast_at_scenery(body, (Ray){from, vec3_normalize(way), vec3_length(way)},
                            RAY_NEAREST_ENTRY)
                .id;
}

bool thud_body_is_in_sight_of(const Body *body, Vec3 start) {
    // While the body overlaps its old self, nothing can be between the two.
    Vec3 way = vec3_sub(body->position, start);
    if (vec3_length_squared(way) <= square(2 * body->convex.radius))
        return true;
    double thickness;
    Vec3 middle = vec3_add(start, thud_body_middle(body, &thickness));
    return vec3_length(way) <= 2 * thickness || thud_body_sees(body, middle, vec3_add(middle, way));
}

void thud_body_report(const Body *body, const Hit *hit, MoveResult *result) {
    if (body_can_walk_on(body, hit->touch.normal))
        result->ground = hit->touch;
    else if (body_is_under(body, hit->touch.normal))
        result->ceiling = hit->touch.id;
    else
        result->wall = hit->touch;
}
