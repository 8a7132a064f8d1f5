#include "binding/fast/calls.h"

#include "binding/shapes/shape.h"
#include "shape/rays.h"

ALWAYS_INLINE bool has_type(const void *object, const ObjectType *type) {
    return ((const Object *)object)->type == type;
}

ALWAYS_INLINE bool is_free(const FastAnswer *answer) {
    return !answer->is_unread;
}

ALWAYS_INLINE Shape *as_shape(void *object) {
    return has_type(object, &shape_type) ? &((ShapeObject *)object)->shape : NULL;
}

// Checks and normalises `ray`, or else replaces it with the ray object.
ALWAYS_INLINE bool read_ray(const void *object, Ray *ray) {
    if (object) {
        if (!has_type(object, &ray_type))
            return false;
        *ray = ((const RayObject *)object)->value;
        return true;
    }
    if (!vec3_is_coordinate(ray->origin) || !vec3_is_coordinate(ray->direction) ||
        vec3_is_zero(ray->direction) || !number_obeys(ray->max, NUMBER_REACH))
        return false;
    ray->direction = vec3_normalize(ray->direction);
    return true;
}

ALWAYS_INLINE int answer_point(FastAnswer *answer, Vec3 point) {
    answer->x = point.x;
    answer->y = point.y;
    answer->z = point.z;
    answer->is_unread = true;
    return CALL_ANSWERED;
}

ALWAYS_INLINE int answer_hit(FastAnswer *answer, const RayHit *hit, Vec3 point) {
    answer->distance = hit->distance;
    answer->nx = hit->normal.x;
    answer->ny = hit->normal.y;
    answer->nz = hit->normal.z;
    answer->triangle = hit->triangle == NO_TRIANGLE ? 0 : (int32_t)hit->triangle + 1;
    return answer_point(answer, point);
}

static int fast_vec3_unpack(void *answer, void *object) {
    if (!is_free(answer) || !has_type(object, &vec3_type))
        return CALL_DECLINED;
    return answer_point(answer, ((Vec3Object *)object)->value);
}

static int fast_shape_raycast(void *answer, void *object, void *ray_object, double x, double y,
                              double z, double dx, double dy, double dz, double max) {
    const Shape *shape = as_shape(object);
    Ray ray = {{x, y, z}, {dx, dy, dz}, max};
    if (UNLIKELY(!is_free(answer) || !shape || !read_ray(ray_object, &ray)))
        return CALL_DECLINED;
    RayHit hit;
    if (!shape_raycast(shape, &ray, &hit))
        return CALL_MISSED;
    return answer_hit(answer, &hit, ray_at(&ray, hit.distance));
}

static int fast_shape_height_at(void *answer, void *object, double x, double z) {
    const Shape *shape = as_shape(object);
    if (UNLIKELY(!is_free(answer) || !shape || !is_coordinate(x) || !is_coordinate(z)))
        return CALL_DECLINED;
    RayHit hit;
    if (!shape_height_at(shape, x, z, &hit))
        return CALL_MISSED;
    return answer_hit(answer, &hit, vec3(x, hit.distance, z));
}

static int fast_shape_position(void *answer, void *object) {
    const Shape *shape = as_shape(object);
    return is_free(answer) && shape ? answer_point(answer, shape->position) : CALL_DECLINED;
}

static int fast_shape_set_position(void *object, double x, double y, double z) {
    Shape *shape = as_shape(object);
    if (UNLIKELY(!shape || !vec3_is_coordinate(vec3(x, y, z))))
        return CALL_DECLINED;
    shape_set_position(shape, vec3(x, y, z));
    return CALL_ANSWERED;
}

const FastCalls fast_calls = {
    .vec3_unpack = fast_vec3_unpack,
    .shape_raycast = fast_shape_raycast,
    .shape_height_at = fast_shape_height_at,
    .shape_position = fast_shape_position,
    .shape_set_position = fast_shape_set_position,
};
