// The state of one character during one step. It changes nothing in the world.
//
// A motion flows one way, as in Box3D's mover: gather.h lists the obstacles along it, cast.h moves
// the body until it meets one of them, and solve.h finds the motion that those it met still allow.
#ifndef THUD_MOVE_BODY_H
#define THUD_MOVE_BODY_H

#include "geometry/convex.h"
#include "move/move.h"
#include "move/wave.h"
#include "query/queries.h"

// Which items a body meets, besides those that stand still.
typedef enum Meets { MEETS_MOVED = 1, MEETS_CHARACTERS = 2 } Meets;

typedef struct Body {
    QueryContext *context;
    const World *world;
    struct MoveScratch *scratch;
    ItemId id;
    const ShapeInstance *instance;
    const MoverSettings *settings;
    const Character *memory; // of its last step
    Newcomer newcomer;
    Vec3 up;
    Vec3 position; // the item's
    Convex convex; // its shape, but for the position

    double size;      // the longest side of its bounds
    double skin;      // the gap that it keeps: less than the item's where that does not fit
    double give;      // a cast may come this much nearer than the skin: 0 but while escaping
    double tolerance; // gaps that differ by less are the same
    double min_ground_cosine;
    bool was_put;        // by a script, since its last move
    bool leaves_solids;  // a solid that holds its middle is no obstacle
    bool is_in_clearing; // so it meets no scenery
    bool is_in_heap;     // so it meets no characters: see heap.h
    bool is_jostled;     // it has parted from several at once

    unsigned meets;
    Vec3 ride;     // how far its ground has carried it in this step
    Aabb gathered; // the scratch holds every obstacle that meets this box
    Aabb seen;     // these two are for the Step
    bool depends_on_carrier;
    int gathers_left;
    int64_t probes_left; // items that the search for a way out of a wall may test

    // What has it trapped, and the way in which that pushes it.
    ItemId crusher;
    Vec3 crush_direction;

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

// The item is a character: see thud_move_prepare. The step has its `manner`.
void thud_body_begin(Body *body, QueryContext *context, ItemId id, const Step *step);

// Fills in the step, unless it failed. What the body met is in the step's result already.
Status thud_body_finish(const Body *body, Step *step);

static inline double body_height_of(const Body *body, Vec3 v) {
    return vec3_dot(v, body->up);
}

static inline Vec3 body_flatten(const Body *body, Vec3 v) {
    return vec3_add_scaled(v, body->up, -body_height_of(body, v));
}

// The middle of the underside of its bounds.
static inline Vec3 body_foot(const Body *body) {
    return vec3_add(body->position, body->instance->foot);
}

// The height of the ground that its lowest point would rest on.
static inline double body_feet(const Body *body) {
    return body_height_of(body, body_foot(body)) - body->skin;
}

static inline Aabb body_bounds(const Body *body) {
    return aabb_translate(body->instance->extent, body->position);
}

static inline bool body_can_walk_on(const Body *body, Vec3 normal) {
    return body_height_of(body, normal) >= body->min_ground_cosine;
}

// How far a slope of max_slope rises over a run of 1.
static inline double body_max_gradient(const Body *body) {
    return sqrt(1 - square(body->min_ground_cosine)) / body->min_ground_cosine;
}

// The cosine below which two normals point against each other.
#define OPPOSED (-0.9)

// The rises at which a way out is tried in turn, until it clears the ground.
static const double exit_gradients[] = {0, 0.25, 0.5, 1};

// Far more than rounding, and far less than any wall's thickness.
static inline double body_epsilon(const Body *body) {
    return max_of(body->size / 1024, 16 * body->tolerance);
}

// Whether it faces down by more than 45°.
static inline bool body_is_under(const Body *body, Vec3 normal) {
    return body_height_of(body, normal) < -0.7071;
}

// The unit level direction that is `turn` of `turns` round, in roughly even steps.
Vec3 thud_body_level_direction(const Body *body, unsigned turn, unsigned turns);

// A point of the body, relative to its position, and the radius of a ball about it that is too.
Vec3 thud_body_middle(const Body *body, double *thickness);

// That point in the world.
static inline Vec3 body_middle_now(const Body *body) {
    double thickness;
    return vec3_add(body->position, thud_body_middle(body, &thickness));
}

// What blocks a mover, but for characters.
static inline Filter filter_of_scenery(const World *world, const MoverSettings *settings) {
    return (Filter){.layers = world_scenery_layers(world, settings->blocked_by),
                    .skipped_flags = ITEM_CHARACTER};
}

// The same as filter_of_scenery, but in a heap it leaves out a new wave too.
static inline Filter body_scenery(const Body *body) {
    Filter scenery = filter_of_scenery(body->world, body->settings);
    if (body->is_in_heap && may_be_in_new_wave(body->world, body->id))
        scenery.newcomer = &body->newcomer;
    return scenery;
}

// Whether an item is a character to the body.
static inline bool body_takes_for_character(const Body *body, ItemId id) {
    const ItemProxy *proxies = body->world->proxies;
    return proxies[id].flags & ITEM_CHARACTER || is_fresh_peer(&body->newcomer, &proxies[id]) ||
           (body->was_put && thud_looks_like(&proxies[body->id], &proxies[id]));
}

// A ray against the scenery.
bool thud_body_raycast(const Body *body, Vec3 origin, Vec3 direction, double max, ItemRayHit *hit);

// Whether no scenery is between two points, but for a solid that holds the first.
bool thud_body_sees(const Body *body, Vec3 from, Vec3 to);

// Whether its middle could have come straight here from where it was with the body at `start`.
bool thud_body_is_in_sight_of(const Body *body, Vec3 start);

// Records a hit as the ground, wall or ceiling of `result`, by its normal.
void thud_body_report(const Body *body, const Hit *hit, MoveResult *result);

#endif
