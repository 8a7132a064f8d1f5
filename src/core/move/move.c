#include "move/move.h"

#include "move/follow.h"
#include "move/follow_plan.h"
#include "move/obstacle.h"
#include "move/walk.h"
#include "move/wave.h"
#include "world/verify.h"

Status thud_move_prepare(World *world, size_t count, ItemId stepping) {
    TRY(thud_move_scratch_create(&world->context));
    return thud_characters_prepare(world, count, stepping);
}

static Status compute_step(QueryContext *context, Mover mover, ItemId id, Vec3 motion, Step *step) {
    if (mover == MOVER_FOLLOW)
        return thud_follow_compute(context, id, motion, step);
    return (mover == MOVER_WALK ? thud_walk_compute : thud_slide_compute)(context, id, motion,
                                                                          step);
}

static NEVER_INLINE Status compute_step_or_wait(QueryContext *context, Mover mover, ItemId id,
                                                Vec3 motion, Step *step) {
    const World *world = context->world;
    Aabb seen;
    step->manner = (uint8_t)thud_choose_manner(context, id, &seen);
    if (step->manner != MANNER_WAITS) {
        TRY(compute_step(context, mover, id, motion, step));
        step->seen = aabb_merge(step->seen, seen);
        return STATUS_OK;
    }
    const Touch *ground = thud_move_ground(world, id);
    step->result =
        (MoveResult){world->proxies[id].position, .ground = ground ? *ground : (Touch){0}};
    step->seen = seen;
    step->depends_on_carrier = false;
    return STATUS_OK;
}

Status thud_move_compute(QueryContext *context, Mover mover, ItemId id, Vec3 motion, Step *step) {
    ASSERT(world_is_character(context->world, id) && !context->world->characters.first_moved);
    step->manner = MANNER_USUAL;
    return UNLIKELY(may_meet_new_wave(context->world, id))
               ? compute_step_or_wait(context, mover, id, motion, step)
               : compute_step(context, mover, id, motion, step);
}

Status thud_world_step(World *world, Mover mover, ItemId id, Vec3 motion, MoveResult *result) {
    TRY(thud_move_prepare(world, 1, id));
    move_enlist(world, id);
    QueryContext *context = move_context(world, id);
    Step step;
    if (mover == MOVER_FOLLOW)
        thud_follow_plan(context, id, motion, &step.plan);
    TRY(thud_move_compute(context, mover, id, motion, &step));
    thud_move_commit(world, id, mover, &step);
    world_verify_after(world, 1);
    *result = step.result;
    return STATUS_OK;
}

static void remember_clearing(World *world, Character *last, const Step *step) {
    last->survey_pause = step->plan.survey_pause;
    if (step->plan.is_open)
        last->hint = step->plan.hint;
    if (step->plan.has_surveyed) {
        last->clearing = step->plan.clearing;
        world->characters.reach = max_of(world->characters.reach, step->plan.reach);
    }
    if (step->has_used_body)
        last->clearing.radius = -1;
}

static void remember_ground(const World *world, Character *last, const Touch *ground) {
    const ItemProxy *proxy = &world->proxies[ground->id];
    last->ground = *ground;
    last->ground_generation = proxy->generation;
    last->ground_pose = world_pose(world, ground->id);
}

void thud_move_commit(World *world, ItemId id, Mover mover, Step *step) {
    Character *last = world_edit_character(world, id);
    last->items_known = world->items_added;
    last->waits = step->manner == MANNER_WAITS ? last->waits + 1 : 0;
    if (last->waits)
        return;
    MoveResult *result = &step->result;
    Aabb range = aabb_around(vec3_splat(0), vec3_splat(MAX_COORDINATE));
    result->position = aabb_closest_point(range, result->position);
    world_move(world, id, result->position);

    ItemProxy *proxy = &world->proxies[id];
    proxy->flags &= (uint8_t) ~(ITEM_GROUNDED | ITEM_WALLED);
    proxy->flags |= ITEM_SETTLED;
    thud_character_clear_notices(world, id);
    last->mover = (uint8_t)mover;
    last->is_on_ray = step->is_on_ray;
    last->hover = step->hover;
    last->was_jostled = step->has_used_body && step->was_jostled;
    if (mover == MOVER_FOLLOW)
        remember_clearing(world, last, step);
    if (step->has_used_body) {
        last->crusher = step->crusher ? world_handle(world, step->crusher) : (ItemHandle){0};
        last->crush_direction = step->crush_direction;
        last->jostled_steps += last->was_jostled;
    }
    if (result->ground.id) {
        proxy->flags |= ITEM_GROUNDED;
        remember_ground(world, last, &result->ground);
    }
    if (result->wall.id) {
        proxy->flags |= ITEM_WALLED;
        last->wall = result->wall;
        last->wall_generation = world->proxies[result->wall.id].generation;
    }
}

static const Touch *unless_removed(const World *world, const Touch *touch, uint32_t generation) {
    return world_resolve(world, (ItemHandle){touch->id, generation}) ? touch : NULL;
}

const Touch *thud_move_ground(const World *world, ItemId id) {
    if (!(world->proxies[id].flags & ITEM_GROUNDED))
        return NULL;
    const Character *last = world_character(world, id);
    return unless_removed(world, &last->ground, last->ground_generation);
}

const Touch *thud_move_wall(const World *world, ItemId id) {
    if (!(world->proxies[id].flags & ITEM_WALLED))
        return NULL;
    const Character *last = world_character(world, id);
    return unless_removed(world, &last->wall, last->wall_generation);
}

const Movement *thud_move_notice_of(const World *world, ItemId character, ItemId item) {
    const Notice *notices = world->characters.notices.items;
    for (uint32_t at = world_character(world, character)->notices; at; at = notices[at].next)
        if (world_resolve(world, notices[at].movement.item) == item)
            return &notices[at].movement;
    return NULL;
}
