// The triangles and solids near a body. Each is convex, so the plane that separates it from the
// body in one place bounds their gap in every place. Most are never measured exactly.
#ifndef THUD_MOVE_GATHER_H
#define THUD_MOVE_GATHER_H

#include "geometry/separation.h"
#include "move/body.h"

typedef struct Obstacle {
    Separation separation; // with the body at `from`
    Vec3 from;
    bool is_exact; // else the gap there is only a lower bound, and there is no point
    ItemId id;
    uint32_t triangle; // NO_TRIANGLE for a solid
    union {
        Vec3 corners[3];
        size_t solid; // indexes the walker's solids
    };
} Obstacle;

// The buffers that a world keeps from step to step.
typedef struct Walker {
    Shared shared;
    ARRAY(Obstacle) obstacles;
    ARRAY(Shape) solids;
} Walker;

Status gather_prepare(World *world);

// The longest motion that gather never refuses.
static inline double gather_reach(const Body *body) {
    return body->size + 4 * body->skin;
}

// Makes sure that the walker holds all that the body could touch along `motion`. False if the
// motion is long and too much lies along it.
bool gather(Body *body, Vec3 motion);

// The same for the start of a step: the first part of `motion`, and all that a push may need.
void gather_for_step(Body *body, Vec3 motion);

static inline void body_put(Body *body, Vec3 position) {
    body->position = position;
    gather(body, vec3_splat(0));
}

// At most the gap with the body at `position`.
ALWAYS_INLINE double obstacle_least_gap(const Obstacle *obstacle, Vec3 position) {
    const Separation *known = &obstacle->separation;
    return known->gap + vec3_dot(known->normal, vec3_sub(position, obstacle->from));
}

// Makes the separation exact for the body at `position`, and returns the gap.
double obstacle_measure(Body *body, Obstacle *obstacle, Vec3 position);

// Whether the gap, with the body where it is, is below `gap`. If so, the separation is exact.
ALWAYS_INLINE bool obstacle_is_within(Body *body, Obstacle *obstacle, double gap) {
    return obstacle_least_gap(obstacle, body->position) < gap &&
           obstacle_measure(body, obstacle, body->position) < gap;
}

// Whether it is plainly inside the body's skin.
ALWAYS_INLINE bool obstacle_overlaps(Body *body, Obstacle *obstacle) {
    return obstacle_is_within(body, obstacle, body->skin - 2 * body->tolerance);
}

bool has_overlap(Body *body);

// The separation is exact.
Hit obstacle_hit(const Body *body, const Obstacle *obstacle);

// Unit, toward either side; or zero if the triangle has no area.
static inline Vec3 obstacle_face_normal(const Obstacle *obstacle) {
    const Vec3 *corners = obstacle->corners;
    return vec3_normalize(
        vec3_cross(vec3_sub(corners[1], corners[0]), vec3_sub(corners[2], corners[0])));
}

#endif
