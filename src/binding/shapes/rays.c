// The ray methods of every shape.
#include "shape/rays.h"

#include "binding/module.h"
#include "binding/options.h"
#include "binding/results.h"
#include "binding/shapes/shape.h"
#include "binding/state.h"
#include "binding/vertices.h"

static int raycast(lua_State *L) {
    const Shape *shape = self_shape(L);
    Args args = args_begin(L, 2);
    Ray ray = args_ray(&args);
    RayHit hit;
    return shape_raycast(shape, &ray, &hit) ? push_ray_hit(L, &ray, &hit) : push_miss(L);
}

static int height_at(lua_State *L) {
    const Shape *shape = self_shape(L);
    Args args = args_begin(L, 2);
    double x = args_number(&args, "x", NUMBER_COORDINATE);
    double z = args_number(&args, "z", NUMBER_COORDINATE);
    RayHit hit;
    if (!shape_height_at(shape, x, z, &hit))
        return push_miss(L);
    lua_pushnumber(L, hit.distance);
    return 1 + push_xyz(L, hit.normal);
}

static void check_directions(lua_State *L, const Points *directions, size_t count) {
    Place place = {3, "directions"};
    if (directions->count != count)
        raise_at(L, place, "has %lu, but there are %lu origins", (unsigned long)directions->count,
                 (unsigned long)count);
    for (size_t i = 0; i < count; i++)
        if (vec3_is_zero(points_at(directions, i)))
            raise_at(L, place, "direction %lu must not be zero", (unsigned long)i + 1);
}

static int raycast_many(lua_State *L) {
    static const char *const keys[] = {"max", "threads", NULL};
    const Shape *shape = self_shape(L);
    Args args = args_begin(L, 2);
    Points origins = args_vertices(&args, "origins");
    Points directions = args_vertices(&args, "directions");
    if (origins.count > MAX_LIST_LENGTH)
        raise_at(L, (Place){2, "origins"}, "has more than the limit of %d", MAX_LIST_LENGTH);
    check_directions(L, &directions, origins.count);
    Options options = args_options(&args, "options", keys);
    double max = options_number(&options, "max", NUMBER_REACH, INFINITY);
    int threads = (int)options_integer(&options, "threads", 1, INT32_MAX, 1);
    double *distances = scratch_push(L, origins.count, sizeof(double));
    List list = list_begin(L, args_out(&args, "out"));

    shape_raycast_many(shape, &origins, &directions, max, threads, distances);
    size_t hit_count = 0;
    for (size_t i = 0; i < origins.count; i++) {
        if (distances[i] == RAY_MISS) {
            lua_pushboolean(L, false);
        } else {
            lua_pushnumber(L, distances[i]);
            hit_count++;
        }
        list_add(&list);
    }
    for (int buffer = args.count + 1; buffer < list.index; buffer++)
        scratch_keep(L, buffer);
    return list_finish(&list, hit_count);
}

const luaL_Reg shape_ray_methods[] = {
    {"raycast", raycast}, {"raycast_many", raycast_many}, {"height_at", height_at}, {NULL, NULL}};
