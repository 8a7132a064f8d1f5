// The constructors, fields and own methods of the solid kinds.
#include <string.h>

#include "base/array.h"
#include "binding/constructor.h"
#include "binding/module.h"
#include "binding/results.h"
#include "binding/shapes/shape.h"
#include "binding/state.h"
#include "binding/vertices.h"
#include "shape/hull.h"
#include "shape/primitives.h"

static bool is(const char *name, const char *field) {
    return strcmp(name, field) == 0;
}

static int new_sphere(lua_State *L) {
    Args args = args_begin(L, 1);
    Vec3 center = args_point(&args, "center");
    return shape_push(L, sphere_shape(center, args_number(&args, "radius", NUMBER_SIZE)));
}

static int new_aabb(lua_State *L) {
    Args args = args_begin(L, 1);
    Vec3 min = args_point(&args, "min");
    Place place = {args.next, "max"};
    Vec3 max = args_point(&args, place.name);
    for (int axis = 0; axis < 3; axis++)
        if (vec3_axis(max, axis) < vec3_axis(min, axis))
            raise_at(L, place, "must not be less than min, but its %c is", 'x' + axis);
    return shape_push(L, aabb_shape((Aabb){min, max}));
}

static int new_obb(lua_State *L) {
    Args args = args_begin(L, 1);
    Vec3 center = args_point(&args, "center");
    Place place = {args.next, "half_extents"};
    Vec3 half = args_point(&args, place.name);
    double least = min_of(min_of(half.x, half.y), half.z);
    if (least < 0)
        raise_bad_number(L, place, least, NUMBER_SIZE);
    Quat rotation = args_has(&args) ? args_rotation(&args, "rotation") : quat_identity();
    return shape_push(L, obb_shape(center, half, rotation));
}

static int new_capsule(lua_State *L) {
    Args args = args_begin(L, 1);
    Vec3 a = args_point(&args, "a");
    Vec3 b = args_point(&args, "b");
    return shape_push(L, capsule_shape(a, b, args_number(&args, "radius", NUMBER_SIZE)));
}

static int new_plane(lua_State *L) {
    Args args = args_begin(L, 1);
    Vec3 point = args_point(&args, "point");
    return shape_push(L, plane_shape(point, args_direction(&args, "normal")));
}

static Points args_some_vertices(lua_State *L) {
    Args args = args_begin(L, 1);
    Points points = args_vertices(&args, "vertices");
    if (points.count == 0)
        raise_at(L, (Place){1, "vertices"}, "needs at least one point");
    return points;
}

static int new_hull(lua_State *L) {
    Points points = args_some_vertices(L);
    Shape *shape = shape_push_blank(L);
    check_status(L, hull_create(state_allocator(L), &points, shape));
    return shape_finish(L);
}

static int push_radius_field(lua_State *L, const Shape *shape, const char *name) {
    if (!is(name, "radius"))
        return 0;
    lua_pushnumber(L, shape->radius);
    return 1;
}

static int push_sphere_field(lua_State *L, const Shape *shape, const char *name) {
    return is(name, "center") ? push_vec3(L, shape->position) : push_radius_field(L, shape, name);
}

static int push_box_field(lua_State *L, const Shape *shape, const char *name) {
    if (is(name, "center"))
        return push_vec3(L, shape->position);
    return is(name, "half_extents") ? push_vec3(L, shape->extent) : 0;
}

static int push_aabb_field(lua_State *L, const Shape *shape, const char *name) {
    if (is(name, "min"))
        return push_vec3(L, shape->low);
    return is(name, "max") ? push_vec3(L, shape->high) : push_box_field(L, shape, name);
}

static int push_capsule_field(lua_State *L, const Shape *shape, const char *name) {
    if (is(name, "a"))
        return push_vec3(L, shape->low);
    return is(name, "b") ? push_vec3(L, shape->high) : push_radius_field(L, shape, name);
}

static int push_plane_field(lua_State *L, const Shape *shape, const char *name) {
    return is(name, "normal") ? push_vec3(L, shape->extent) : 0;
}

static int signed_distance(lua_State *L) {
    Args args = args_begin(L, 2);
    Vec3 point = args_point(&args, "point");
    lua_pushnumber(L, plane_signed_distance(self_shape_of_kind(L, &plane_kind), point));
    return 1;
}

static void define_classes(lua_State *L) {
    static const luaL_Reg plane_methods[] = {{"signed_distance", signed_distance}, {NULL, NULL}};
    static const ShapeClass classes[] = {
        {&sphere_kind, NULL, push_sphere_field, NULL},
        {&aabb_kind, NULL, push_aabb_field, NULL},
        {&obb_kind, NULL, push_box_field, NULL},
        {&capsule_kind, NULL, push_capsule_field, NULL},
        {&plane_kind, plane_methods, push_plane_field, NULL},
        {&hull_kind, NULL, NULL, NULL},
    };
    for (size_t i = 0; i < COUNT_OF(classes); i++)
        shape_class_define(L, &classes[i]);
}

void open_solids(lua_State *L) {
    static const luaL_Reg constructors[] = {
        {"capsule", new_capsule}, {"plane", new_plane}, {"hull", new_hull}, {NULL, NULL}};
    define_classes(L);
    set_functions(L, constructors);
    constructor_push(L, new_sphere, NULL);
    lua_setfield(L, -2, "sphere");
    constructor_push(L, new_aabb, NULL);
    lua_setfield(L, -2, "aabb");
    constructor_push(L, new_obb, NULL);
    lua_setfield(L, -2, "obb");
}
