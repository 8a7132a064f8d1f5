#include "binding/shapes/frustum.h"
#include "binding/shapes/shape.h"
#include "binding/world/query.h"

static int cast(Args *args, const Ray *ray) {
    lua_State *L = args->L;
    Query query;
    query_begin(&query, args);
    ItemRayHit hit;
    world_check(&query.call, thud_query_raycast(shapes_context(&query), ray, &query.filter, &hit));
    if (!hit.id)
        return world_finish(&query.call, push_miss(L));
    push_item(&query.call, hit.id);
    return world_finish(&query.call, 1 + push_ray_hit(L, ray, &hit.hit));
}

static int raycast(lua_State *L) {
    Args args = world_args(L);
    Ray ray = args_ray(&args);
    return cast(&args, &ray);
}

static int segment(lua_State *L) {
    Args args = world_args(L);
    Vec3 from = args_point(&args, "from"), line = vec3_sub(args_point(&args, "to"), from);
    Ray ray = {from, vec3_normalize(line), vec3_length(line)};
    if (vec3_is_zero(line))
        ray.direction = vec3_negate(world_up(self_world(L)));
    return cast(&args, &ray);
}

static int raycast_all(lua_State *L) {
    Args args = world_args(L);
    Ray ray = args_ray(&args);
    Query query;
    query_begin_list(&query, &args);
    return query_finish_list(
        &query, thud_query_raycast_all(shapes_context(&query), &ray, &query.filter, &query.found));
}

static int sweep(lua_State *L) {
    Args args = world_args(L);
    Place place = args_take(&args, "shape");
    value_shape(L, place.argument, place);
    Vec3 motion = args_point(&args, "motion");
    Query query;
    query_begin(&query, &args);
    // A copy, because a filter's function could refill the object.
    Shape shape = *value_shape(L, place.argument, place);
    if (!shape_has_convex_pieces(&shape))
        thud_raise_at(L, place, "must be bounded and convex, not a %s", shape.kind->name);
    ItemSweepHit swept;
    shape_retain(&shape);
    Status status = thud_query_sweep(shapes_context(&query), &shape, motion, &query.filter, &swept);
    shape_release(&shape);
    world_check(&query.call, status);
    if (!swept.id)
        return world_finish(&query.call, push_miss(L));
    int count = push_item(&query.call, swept.id);
    count += push_touch(L, swept.hit.fraction, swept.hit.point, swept.hit.normal);
    return world_finish(&query.call, count + push_triangle(L, swept.hit.triangle));
}

static bool frustum_may_meet(const void *frustum, Aabb box) {
    return !thud_frustum_culls(frustum, box);
}

static bool frustum_meets(const void *frustum, const Shape *shape) {
    return thud_frustum_intersects(frustum, shape);
}

static int overlap(lua_State *L) {
    Args args = world_args(L);
    Place place = args_take(&args, "shape");
    Query query;
    query_begin_list(&query, &args);
    const Shape *shape = shape_test(L, place.argument);
    if (shape)
        return query_finish_list(
            &query, thud_world_overlap(query.call.world, shape, &query.filter, &query.found));
    const Frustum *frustum = frustum_test(L, place.argument);
    if (!frustum)
        thud_raise_expected(L, place, place.argument, "a shape or a frustum");
    Region region = {thud_frustum_bounds(frustum), frustum, frustum_may_meet,
                     .meets = frustum_meets};
    return query_finish_list(&query, thud_query_overlap_region(shapes_context(&query), &region,
                                                               &query.filter, &query.found));
}

static int items(lua_State *L) {
    Args args = world_args(L);
    Query query;
    World *world = query_begin_list(&query, &args);
    return query_finish_list(&query,
                             thud_query_items(&world->context, &query.filter, &query.found));
}

static int touching(lua_State *L) {
    Args args = world_args(L);
    Place item = args_take(&args, "item");
    Query query;
    query_begin_list(&query, &args);
    ItemId id = check_item(&query.call, item);
    return query_finish_list(
        &query, thud_world_touching(query.call.world, id, &query.filter, &query.found));
}

static int contact(lua_State *L) {
    Args args = world_args(L);
    Place item = args_take(&args, "item");
    Query query;
    query_begin(&query, &args);
    ItemId id = check_item(&query.call, item);
    ItemContact deepest;
    world_check(&query.call, thud_world_contact(query.call.world, id, &query.filter, &deepest));
    if (!deepest.id)
        return world_finish(&query.call, push_miss(L));
    push_item(&query.call, deepest.id);
    return world_finish(&query.call, 1 + push_touch(L, deepest.contact.depth, deepest.contact.point,
                                                    deepest.contact.normal));
}

static int fits(lua_State *L) {
    Args args = world_args(L);
    Place item = args_take(&args, "item"), place = {args.next, "shape"};
    const Shape *shape = args_has(&args) ? args_shape(&args, place.name) : NULL;
    WorldCall call = world_begin(L);
    ItemId id = check_item(&call, item);
    Shape placed;
    if (shape) {
        const char *refusal = NULL;
        Status status = thud_world_try_shape(call.world, id, shape, &placed, &refusal);
        thud_check_new_shape(&call, place, status, refusal);
    }
    bool has_room;
    QueryContext *context =
        world_prepare_shapes(call.world, world_mover(call.world, id)->blocked_by);
    world_check(&call,
                thud_query_fits(context, id, shape ? &placed : world_shape(call.world, id, &placed),
                                &has_room));
    lua_pushboolean(L, has_room);
    return 1;
}

static int pairs(lua_State *L) {
    Args args = world_args(L);
    FilterArgument first_argument = args_filter(&args, "filter_a");
    Query query;
    query.argument = args_filter(&args, "filter_b");
    query.out = thud_args_out(&args, "out");
    World *world = query_resolve(&query, L);
    Filter first = thud_filter_resolve(&query.call, &first_argument);
    thud_filter_share_test(&query.call, &first, &query.filter);
    Status status = thud_world_pairs(world, &first, &query.filter, &query.found);
    if (status == STATUS_TOO_LARGE)
        luaL_error(L, "the world has more than the limit of %d pairs", MAX_PAIRS);
    return query_finish_list(&query, status);
}

static int nearest(lua_State *L) {
    Args args = world_args(L);
    Vec3 point = args_point(&args, "point");
    double radius = args_number(&args, "radius", NUMBER_REACH);
    Query query;
    query_begin(&query, &args);
    Found found;
    world_check(&query.call, thud_query_nearest(positions_context(&query), point, radius,
                                                &query.filter, &found));
    return push_found(&query.call, found);
}

static int within(lua_State *L) {
    Args args = world_args(L);
    Vec3 point = args_point(&args, "point");
    double radius = args_number(&args, "radius", NUMBER_REACH);
    Query query;
    query.argument = args_filter(&args, "filter");
    double given = args_has(&args) ? thud_args_whole_reach(&args, "limit") : INFINITY;
    size_t limit = (size_t)min_of(given, MAX_ITEMS);
    query.out = thud_args_out(&args, "out");
    query_resolve(&query, L);
    return query_finish_list(&query, thud_query_within(positions_context(&query), point, radius,
                                                       &query.filter, limit, &query.found));
}

const luaL_Reg thud_world_query_methods[] = {
    {"raycast", raycast}, {"segment", segment}, {"raycast_all", raycast_all}, {"sweep", sweep},
    {"overlap", overlap}, {"items", items},     {"touching", touching},       {"contact", contact},
    {"fits", fits},       {"pairs", pairs},     {"nearest", nearest},         {"within", within},
    {NULL, NULL},
};
