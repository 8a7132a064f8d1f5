// Finds the free space around a follower, in which it needs only a ray down. See Clearing.
#ifndef THUD_MOVE_CLEARING_H
#define THUD_MOVE_CLEARING_H

#include "move/move.h"

// The upright cylinder that holds a character and its skin.
typedef struct Envelope {
    double radius, height;
} Envelope;

ALWAYS_INLINE Envelope envelope_of(const World *world, ItemId id) {
    const ShapeInstance *instance = world->proxies[id].instance;
    Vec3 up = vec3_abs(world_up(world)), half = aabb_half_extents(instance->extent);
    double rounding = instance->shape.radius, skin = world_mover(world, id)->skin;
    Vec3 core = vec3_mul(vec3_sub(half, vec3_splat(rounding)), vec3_sub(vec3_splat(1), up));
    return (Envelope){vec3_length(core) + rounding + skin, 2 * (vec3_dot(half, up) + skin)};
}

// How far below the clearing's lower plane a follower may stand.
static inline double clearing_depth(const MoverSettings *settings) {
    return max_of(settings->step_height, settings->skin) + 1e-5;
}

// How far the lower plane is above a point.
ALWAYS_INLINE double clearing_floor_over(const Clearing *clearing, Vec3 up, Vec3 point) {
    return vec3_dot(vec3_sub(clearing->center, point), vec3_sub(up, clearing->gradient));
}

// Whether an envelope that stands on the lower plane is inside, all the way from `foot` by `level`.
ALWAYS_INLINE bool clearing_holds(const Clearing *clearing, Vec3 up, Envelope envelope, Vec3 foot,
                                  Vec3 level) {
    Vec3 start = vec3_sub(foot, clearing->center);
    start = vec3_add_scaled(start, up, -vec3_dot(start, up));
    double room = clearing->radius - envelope.radius;
    double headroom = clearing->height - envelope.height;
    return room >= 0 && headroom >= 0 &&
           max_of(vec3_length_squared(start), vec3_length_squared(vec3_add(start, level))) <=
               square(room) &&
           square(2 * envelope.radius) * vec3_length_squared(clearing->gradient) <=
               square(headroom);
}

// For a character that stands on its ground: puts in the plan a clearing that holds its next
// `level` motion, and as many more like it as it can. False, with no clearing, if something is in
// the way.
bool thud_clearing_survey(QueryContext *context, ItemId id, Vec3 level, FollowPlan *plan);

#endif
