// The state of one item during one call of walk or slide. The world is not changed until the end.
//
// The work is split as in Box3D's mover: gather.h lists what is near, cast.h moves the body until
// it meets something, and solve.h finds a motion that the things it met allow.
#ifndef THUD_MOVE_BODY_H
#define THUD_MOVE_BODY_H

#include "geometry/convex.h"
#include "move/move.h"
#include "world/queries.h"

typedef struct Body {
    World *world;
    Filter blockers;
    const Form *form;
    const MoverSettings *settings;
    Vec3 up;
    Vec3 position; // the item's
    Convex convex; // its shape, but for the position

    double size;      // the longest side of its bounds
    double skin;      // the gap that it keeps: less than the item's where that does not fit
    double give;      // a cast may come this much nearer than the skin: 0 but while escaping
    double tolerance; // gaps that differ by less are the same
    double min_ground_cosine;
    bool was_put; // by a script, since its last move

    Aabb gathered;  // the walker holds every obstacle that meets this box
    ItemId carrier; // is no obstacle while it carries the body
    int gathers_left;
    int64_t probes_left; // items and triangles that the search for a way out of a wall may test

    // The first failure. Every loop is capped, so the step runs on, and its result is dropped.
    Status status;
} Body;

// Where a body met something.
typedef struct Hit {
    Touch touch;
    Vec3 point;
    double top;      // the height of the highest point of that triangle or solid
    double fraction; // of the motion, after a cast
} Hit;

Status body_begin(Body *body, World *world, ItemId id);

// Moves the item to the body, unless the step failed.
Status body_finish(const Body *body, ItemId id, MoveResult *result);

static inline double body_height_of(const Body *body, Vec3 v) {
    return vec3_dot(v, body->up);
}

static inline Vec3 body_flatten(const Body *body, Vec3 v) {
    return vec3_add_scaled(v, body->up, -body_height_of(body, v));
}

// The height of the ground that its lowest point would rest on.
static inline double body_feet(const Body *body) {
    return body_height_of(body, vec3_add(body->position, body->form->foot)) - body->skin;
}

static inline bool body_can_walk_on(const Body *body, Vec3 normal) {
    return body_height_of(body, normal) >= body->min_ground_cosine;
}

// The cosine below which two normals point against each other.
#define OPPOSED (-0.9)

// The rises at which a way out is tried in turn, until it clears the ground.
static const double exit_gradients[] = {0, 0.25, 0.5, 1};

// Far more than rounding, and far less than any wall's thickness.
static inline double body_hair(const Body *body) {
    return max_of(body->size / 1024, 16 * body->tolerance);
}

// Whether it faces down by more than 45°.
static inline bool body_is_under(const Body *body, Vec3 normal) {
    return body_height_of(body, normal) < -0.7071;
}

// A point of the body, relative to its position, and the radius of a ball about it that is too.
Vec3 body_middle(const Body *body, double *thickness);

// That point in the world.
static inline Vec3 body_middle_now(const Body *body) {
    double thickness;
    return vec3_add(body->position, body_middle(body, &thickness));
}

// A ray against what blocks the body.
bool body_raycast(Body *body, Vec3 origin, Vec3 direction, double max, ItemRayHit *hit);

// Whether nothing that blocks the body is between two points.
bool body_sees(Body *body, Vec3 from, Vec3 to);

// Whether its middle could have come straight here from where it was with the body at `start`.
bool body_is_in_sight_of(Body *body, Vec3 start);

// Records a hit as the ground, wall or ceiling of `result`, by its normal.
void body_report(const Body *body, const Hit *hit, MoveResult *result);

#endif
