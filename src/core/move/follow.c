#include "move/follow.h"

#include "move/blockers.h"
#include "move/follow_body.h"
#include "move/follow_plan.h"
#include "move/glide.h"
#include "move/part.h"

static void take_open_step(const World *world, ItemId id, const FollowPlan *plan, Step *step) {
    step->result =
        (MoveResult){vec3_add(world->proxies[id].position, plan->motion), .ground = plan->ground};
    step->hover = plan->is_still ? world_character(world, id)->hover : world_mover(world, id)->skin;
    step->is_on_ray = true;
    step->has_used_body = step->depends_on_carrier = false;
}

// `*seen` becomes the box that it looked in.
static bool nears_character(QueryContext *context, ItemId id, Vec3 motion, Aabb *seen) {
    const World *world = context->world;
    Aabb here = proxy_bounds(&world->proxies[id]);
    *seen = aabb_expand(aabb_merge(here, aabb_translate(here, motion)),
                        2 * world_mover(world, id)->skin);
    FoundList near;
    return thud_list_blocking_characters(context, id, *seen, 1, &near) != STATUS_OK ||
           near.count > 0;
}

// Slides the body along the characters around it, on the plane of the ground ahead. False if it
// meets one from above or below.
static bool slide_among_characters(Body *body, Vec3 level, Vec3 slope, MoveResult *met) {
    body->is_in_clearing = true;
    body->meets = MEETS_MOVED | MEETS_CHARACTERS;
    thud_gather_for_step(body, level);
    Glide glide;
    Hit hit;
    glide_begin(&glide, body_flatten(body, thud_motion_among_overlapping(body, level, met)));
    while (thud_glide_leg(body, &glide, thud_glide_direction_on(body, &glide, slope), &hit)) {
        if (body_can_walk_on(body, hit.touch.normal) || body_is_under(body, hit.touch.normal))
            return false;
        glide_add_wall(&glide, &hit);
        met->wall = hit.touch;
    }
    return true;
}

// In a clearing only characters are in the way, so the scenery need not be gathered. False if the
// step needs the whole body after all.
static bool pass_characters(Body *body, Vec3 motion, Step *step) {
    const World *world = body->world;
    FollowPlan plan = step->plan;
    Vec3 start = body->position, level = body_flatten(body, motion);
    MoveResult met = {0};
    if (!slide_among_characters(body, level, plan.ground.normal, &met))
        return false;
    Vec3 left =
        vec3_add(body_flatten(body, vec3_sub(body->position, start)), vec3_sub(motion, level));
    if (met.wall.id && !thud_follow_replan(body->context, body->id, left, &plan))
        return false;
    // The real ground may rise or fall more than its plane, as at a kerb.
    body_put(body, vec3_add(start, plan.motion));
    const Obstacle *deepest = thud_deepest_overlap(body);
    if (body->status != STATUS_OK || (deepest && deepest->separation.gap < body->skin / 8))
        return false;
    take_open_step(world, body->id, &plan, step);
    step->result.wall = met.wall;
    return true;
}

static NEVER_INLINE Status follow_with_body(QueryContext *context, ItemId id, Vec3 motion,
                                            Step *step) {
    if (step->plan.is_open) {
        Body body;
        thud_body_begin(&body, context, id, step);
        bool has_passed = pass_characters(&body, motion, step);
        step->seen = aabb_merge(step->seen, body.seen);
        if (has_passed || body.status != STATUS_OK)
            return body.status;
    }
    Aabb seen = step->seen;
    TRY(thud_follow_with_body(context, id, motion, step));
    step->seen = aabb_merge(step->seen, seen);
    return STATUS_OK;
}

Status thud_follow_compute(QueryContext *context, ItemId id, Vec3 motion, Step *step) {
    const World *world = context->world;
    const FollowPlan *plan = &step->plan;
    bool has_blocking_characters = world_mover(world, id)->blocked_by & world->characters.layers;
    step->seen = aabb_empty();
    if (!plan->is_open || (!plan->is_still && has_blocking_characters &&
                           nears_character(context, id, plan->motion, &step->seen)))
        return follow_with_body(context, id, motion, step);
    take_open_step(world, id, plan, step);
    return STATUS_OK;
}
