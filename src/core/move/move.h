// What the movers share. A step is computed from a const world, as a query is, and then committed.
#ifndef THUD_MOVE_MOVE_H
#define THUD_MOVE_MOVE_H

#include "query/rays.h"
#include "world/characters.h"

// The most triangles and solids that may be within a step of the item. Beyond it: STATUS_TOO_LARGE.
enum { MAX_OBSTACLES = 1 << 18 };

typedef struct MoveResult {
    Vec3 position;
    Touch ground, wall;
    ItemId ceiling;
} MoveResult;

// A slope of exactly max_slope is walkable, though its vertices were rounded to float32. One of
// more than about 89° never is, as it would turn a short step into a long climb.
static inline double walkable_cosine(const MoverSettings *settings) {
    return max_of(settings->min_ground_cosine - 1e-6, 0.02);
}

// What `follow` learns from the scenery alone, which no other character's step can change.
typedef struct FollowPlan {
    bool is_open; // it needs only `motion`, unless another character is near
    bool is_still;
    bool has_surveyed; // `clearing` and `reach` are new
    uint8_t survey_pause;
    Vec3 motion;
    Touch ground;
    MeshHint hint;
    Clearing clearing;
    double reach; // for Characters.reach
} FollowPlan;

// All that a step will change.
typedef struct Step {
    MoveResult result;
    uint8_t manner; // see wave.h
    bool is_on_ray;
    bool has_used_body; // the crusher is new, and a follower has lost its clearing
    bool was_jostled;   // only with that
    bool is_computed;   // for a batch
    // It depends only on the characters that meet `seen`, unless one of them carries another.
    bool depends_on_carrier;
    Aabb seen;
    double hover;
    ItemId crusher;
    Vec3 crush_direction;
    FollowPlan plan; // only for `follow`
} Step;

// Comes before the steps of `count` items: makes room for them, and delivers the notices.
// `stepping` is as for thud_characters_prepare.
Status thud_move_prepare(World *world, size_t count, ItemId stepping);

// Makes the item a character, if it is not one yet, in the room that thud_move_prepare made.
static inline void move_enlist(World *world, ItemId id) {
    if (!world_is_character(world, id))
        thud_character_enlist(world, id);
}

// The context for a character's next step.
ALWAYS_INLINE QueryContext *move_context(World *world, ItemId id) {
    return world_prepare_shapes(world, world_mover(world, id)->blocked_by);
}

// Moves the character, and remembers its wall, its ground and the ground's pose. It clamps the
// result's position to the range of coordinates. It cannot fail.
void thud_move_commit(World *world, ItemId id, Mover mover, Step *step);

// A whole step, for an item that is convex: see world_is_convex. `slide` has no ground rules: what
// it hits is ground, wall or ceiling by its normal alone.
Status thud_world_step(World *world, Mover mover, ItemId id, Vec3 motion, MoveResult *result);

// The middle of that, for a character. A follower's `plan` is from thud_follow_plan.
Status thud_move_compute(QueryContext *context, Mover mover, ItemId id, Vec3 motion, Step *step);

// These two give NULL if there was none, or it has been removed.
const Touch *thud_move_ground(const World *world, ItemId id);
const Touch *thud_move_wall(const World *world, ItemId id);

// How `item` stood at the character's last step, if it has moved near it since; else NULL.
const Movement *thud_move_notice_of(const World *world, ItemId character, ItemId item);

#endif
