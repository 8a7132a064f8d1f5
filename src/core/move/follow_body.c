#include "move/follow_body.h"

#include "move/carry.h"
#include "move/cast.h"
#include "move/drop.h"
#include "move/part.h"
#include "move/push_out.h"
#include "move/stride.h"
#include "move/terrain.h"
#include "move/trap.h"

enum { MAX_TRIES = 4 };

typedef struct Follower {
    Body body;
    Gait gait;
    double hover;
    double lowest; // the ground that is a step down from where it stood, or INFINITY from the air
    bool is_on_ray;
} Follower;

static double foot_height(const Body *body) {
    return body_height_of(body, body_foot(body));
}

static void raise_by(Body *body, double rise) {
    body_put(body, vec3_add_scaled(body->position, body->up, rise));
}

// A script has put it here. Ground that is within a step of its foot wins over any that cuts
// through it higher up, such as a table.
static void rise_out_of_ground(Body *body) {
    double step = footing_step(body);
    const double lifts[] = {step, max_of(body->instance->height, step)};
    for (size_t i = 0; i < COUNT_OF(lifts); i++) {
        Vec3 origin = vec3_add_scaled(body_foot(body), body->up, lifts[i]);
        ItemRayHit ground;
        if (!thud_body_raycast(body, origin, vec3_negate(body->up), lifts[i] + step, &ground))
            continue;
        if (ground.hit.distance < lifts[i])
            raise_by(body, lifts[i] - ground.hit.distance);
        return;
    }
}

// Standing on a point leaves its shape in the slope or the step beside it. Walls are left alone.
// Returns the lift.
static double lift_clear_of_ground(Body *body) {
    const ObstacleArray *obstacles = &body->scratch->obstacles;
    double step = footing_step(body) + body->skin, lift = 0;
    double on_slope = step + 1.5 * body->instance->radius * body_max_gradient(body);
    for (size_t i = 0; i < obstacles->count; i++) {
        Obstacle *obstacle = &obstacles->items[i];
        if (!obstacle_is_within(body, obstacle, 0.75 * body->skin) ||
            body_is_under(body, obstacle->separation.normal))
            continue;
        double limit = body_can_walk_on(body, obstacle->separation.normal) ? on_slope : step;
        double needed = thud_cast_clear_of(body, obstacle, body->up, limit);
        lift = needed < limit ? max_of(lift, needed) : lift;
    }
    double before = foot_height(body);
    Hit hit;
    if (lift > 0)
        thud_cast(body, vec3_scale(body->up, lift), &hit);
    return foot_height(body) - before;
}

// Sliding along a wall wears the skin down by a rounding a step, which would add up.
static void renew_skin(Body *body) {
    const Obstacle *deepest = thud_deepest_overlap(body);
    if (deepest && deepest->separation.gap > body->skin / 2)
        thud_push_out(body, true);
}

// Whether the ground rises in steps from `bottom`, under the middle, to `top`, which is at the
// level `offset`. A body that is wide for its stairs rests on a step well above its middle.
static bool are_stairs(const Body *body, Vec3 offset, double bottom, double top) {
    enum { PARTS = 4 };
    double step = footing_step(body);
    for (int i = 1; i < PARTS && top - bottom > step; i++) {
        ItemRayHit tread;
        if (!thud_ground_below(body, vec3_scale(offset, (double)i / PARTS), bottom - step,
                               &tread) ||
            tread.hit.distance - bottom > step)
            return false;
        bottom = tread.hit.distance;
    }
    return top - bottom <= step;
}

// Whether the item can go down to the ground under its middle from what its shape rests on, and
// have nothing in it above its step.
static bool can_stand_on(const Follower *follower, const ItemRayHit *ground) {
    const Body *body = &follower->body;
    Vec3 normal = ground->hit.normal, contact = follower->gait.footing.point;
    double height = ground->hit.distance, depth = body_height_of(body, contact) - height;
    if (height > foot_height(body) + body_epsilon(body))
        return false;
    if (!body_can_walk_on(body, normal))
        return depth <= footing_step(body);
    Vec3 aside = body_flatten(body, vec3_sub(contact, body_foot(body)));
    double above_plane = depth + vec3_dot(aside, normal) / body_height_of(body, normal);
    double step_down = min_of(body->settings->snap * 1.001, footing_step(body));
    return above_plane <= max_of(step_down, body->skin) ||
           (height >= follower->lowest && are_stairs(body, aside, height, height + depth));
}

// The item keeps its place below its shape, so that it moves smoothly, but stays out of the ground.
static void hang(Follower *follower) {
    const Body *body = &follower->body;
    follower->hover = min_of(follower->hover, footing_step(body));
    ItemRayHit ground;
    if (follower->hover > 0 &&
        thud_ground_below(body, vec3_splat(0), foot_height(body) - follower->hover, &ground))
        follower->hover = max_of(foot_height(body) - ground.hit.distance, 0);
}

// With no ground to stand on under its middle, an edge bears it as it does a walker. Otherwise it
// would fall into every crack, and through the rim of every ledge.
static void set_down(Follower *follower) {
    const Body *body = &follower->body;
    Footing *footing = &follower->gait.footing;
    if (!footing->touch.id || world_is_character(body->world, footing->touch.id)) {
        hang(follower);
        return;
    }
    double contact = body_height_of(body, footing->point);
    double depth = 2 * footing_step(body) + 1.5 * body->instance->radius * body_max_gradient(body);
    ItemRayHit ground;
    if (!thud_ground_below(body, vec3_splat(0), contact - depth, &ground) ||
        !can_stand_on(follower, &ground)) {
        hang(follower);
        return;
    }
    follower->hover = foot_height(body) - ground.hit.distance;
    follower->is_on_ray = body_can_walk_on(body, ground.hit.normal);
    if (follower->is_on_ray)
        footing->touch = (Touch){ground.id, ground.hit.triangle, ground.hit.normal};
}

static Vec3 item_middle(const Follower *follower) {
    const Body *body = &follower->body;
    return vec3_add_scaled(body_middle_now(body), body->up, -follower->hover);
}

// The strides keep the shape in sight of where it began, but the item is lower. So a long motion
// that takes it over a crest is taken again, shorter.
static void stay_in_sight(Follower *follower, Vec3 motion, Vec3 start) {
    Body *body = &follower->body;
    Vec3 position = body->position;
    Gait gait = follower->gait;
    double hover = follower->hover;
    for (int tries = 1;; tries++) {
        thud_take_strides(body, &follower->gait, motion);
        set_down(follower);
        Vec3 level = body_flatten(body, motion);
        double travel = vec3_length(body_flatten(body, vec3_sub(body->position, position)));
        if (travel <= body->instance->radius || vec3_is_zero(level) ||
            thud_body_sees(body, start, item_middle(follower)))
            return;
        double share = tries < MAX_TRIES ? 0.75 * min_of(travel / vec3_length(level), 1) : 0;
        motion = vec3_scale(motion, share);
        body_put(body, position);
        follower->gait = gait;
        follower->hover = hover;
        follower->is_on_ray = false;
    }
}

// Brings the body up to date with all that has changed around it. False if it is trapped.
static bool catch_up(Follower *follower, Vec3 motion) {
    Body *body = &follower->body;
    body->position = vec3_add_scaled(body->position, body->up, follower->hover);
    thud_carry(body, RIDES_VERTICALLY, &follower->gait.met);
    body->leaves_solids = !body->crusher;
    thud_gather_for_step(body, motion);
    if (body->was_put)
        rise_out_of_ground(body);
    thud_rise_onto_terrain(body);
    follower->lowest = INFINITY;
    if (thud_move_ground(body->world, body->id))
        follower->lowest = foot_height(body) - follower->hover -
                           min_of(body->settings->snap * 1.001, footing_step(body)) -
                           body_epsilon(body);
    return thud_leave_trap(body, true);
}

Status thud_follow_with_body(QueryContext *context, ItemId id, Vec3 motion, Step *step) {
    Follower follower = {.is_on_ray = false};
    Body *body = &follower.body;
    Gait *gait = &follower.gait;
    thud_body_begin(body, context, id, step);
    if (!body->was_put && body->memory->mover == MOVER_FOLLOW)
        follower.hover = body->memory->hover;

    if (catch_up(&follower, motion)) {
        Vec3 start = item_middle(&follower);
        follower.hover += lift_clear_of_ground(body);
        renew_skin(body);
        thud_body_set_meets(body, MEETS_MOVED | MEETS_CHARACTERS);
        thud_gait_begin(body, gait, motion);
        stay_in_sight(&follower, thud_motion_among_overlapping(body, motion, &gait->met), start);
    } else {
        thud_footing_here(body, INFINITY, &gait->footing);
    }

    // What it is too tall to pass under is a wall to it.
    step->result = (MoveResult){.ground = gait->footing.touch,
                                .wall = gait->met.wall.id ? gait->met.wall : gait->overhang};
    body->position = vec3_add_scaled(body->position, body->up, -follower.hover);
    TRY(thud_body_finish(body, step));
    step->hover = follower.hover;
    step->is_on_ray = follower.is_on_ray;
    return STATUS_OK;
}
