#include "move/follow_plan.h"

#include "move/body.h"
#include "move/clearing.h"
#include "shape/mesh.h"

// After a survey has found no clearing, this many steps go by before the next.
enum { SURVEY_PAUSE = 8 };

// A step that may need only its ray down.
typedef struct OpenStep {
    Vec3 level; // the horizontal motion
    double fall;
    Ray ray;
    double lift; // of the ray's origin above the foot
} OpenStep;

// Whether it stands where `follow` left it, and nothing has happened to it since.
static bool is_undisturbed(const World *world, ItemId id) {
    enum { STANDING = ITEM_CHARACTER | ITEM_SETTLED | ITEM_GROUNDED };
    const Character *character = world_character(world, id);
    return (world->proxies[id].flags & STANDING) == STANDING && character->is_on_ray &&
           !character->notices && !character->reshaped.id && !character->has_new_neighbour;
}

// NULL if there is none that holds the motion.
ALWAYS_INLINE const Clearing *find_clearing(QueryContext *context, ItemId id, Vec3 foot, Vec3 level,
                                            FollowPlan *plan) {
    const World *world = context->world;
    const Clearing *known = &world_character(world, id)->clearing;
    if (clearing_holds(known, world_up(world), envelope_of(world, id), foot, level))
        return known;
    if (plan->survey_pause > 0) {
        plan->survey_pause--;
        return NULL;
    }
    if (thud_clearing_survey(context, id, level, plan))
        return &plan->clearing;
    plan->survey_pause = SURVEY_PAUSE;
    return NULL;
}

ALWAYS_INLINE Vec3 foot_of(const World *world, ItemId id) {
    return vec3_add(world->proxies[id].position, world->proxies[id].instance->foot);
}

// `clearing` holds the step's level motion, or is NULL if it has none.
ALWAYS_INLINE void aim_ray(const World *world, ItemId id, const Clearing *clearing,
                           OpenStep *step) {
    Vec3 up = world_up(world), end = vec3_add(foot_of(world, id), step->level);
    // The ray starts a little above the ground, as that is rounded to float32.
    double margin = 1e-3 * world->proxies[id].instance->radius + 1e-5;
    double depth = clearing ? clearing_depth(world_mover(world, id)) : margin;
    step->lift = clearing ? margin + clearing_floor_over(clearing, up, end) : margin;
    step->ray = (Ray){vec3_add_scaled(end, up, step->lift), vec3_negate(up), margin + depth};
}

ALWAYS_INLINE void split_motion(const World *world, Vec3 motion, OpenStep *step) {
    step->fall = -vec3_dot(motion, world_up(world));
    step->level = vec3_add_scaled(motion, world_up(world), step->fall);
}

// False if the step needs the whole body.
static bool begin_plan(QueryContext *context, ItemId id, Vec3 motion, OpenStep *step,
                       FollowPlan *plan) {
    const World *world = context->world;
    plan->is_open = plan->has_surveyed = false;
    plan->survey_pause = world_character(world, id)->survey_pause;
    split_motion(world, motion, step);
    if (step->fall < 0 || !is_undisturbed(world, id))
        return false;
    plan->is_still = vec3_is_zero(step->level);
    const Clearing *clearing = NULL;
    if (!plan->is_still) {
        Vec3 foot = foot_of(world, id);
        if (vec3_is_coordinate(vec3_add(foot, step->level)))
            clearing = find_clearing(context, id, foot, step->level, plan);
        if (!clearing)
            return false;
    }
    aim_ray(world, id, clearing, step);
    return true;
}

// Opens the plan, unless the ray has shown that the step needs the whole body.
ALWAYS_INLINE void read_ground(const World *world, ItemId id, const OpenStep *step,
                               const ItemRayHit *ground, FollowPlan *plan) {
    const MoverSettings *settings = world_mover(world, id);
    Vec3 up = world_up(world);
    if (!ground->id || vec3_dot(ground->hit.normal, up) < walkable_cosine(settings))
        return;
    double rise = step->lift - ground->hit.distance;
    plan->is_open =
        plan->is_still || -rise <= min_of(step->fall + settings->snap, settings->max_drop);
    plan->motion = plan->is_still ? step->level : vec3_add_scaled(step->level, up, rise);
    plan->ground = (Touch){ground->id, ground->hit.triangle, ground->hit.normal};
    plan->hint = ground->hit.hint;
}

static void cast_ray(QueryContext *context, ItemId id, const OpenStep *step, FollowPlan *plan) {
    Filter scenery = filter_of_scenery(context->world, world_mover(context->world, id));
    ItemRayHit ground =
        thud_query_ray(context, &step->ray, &scenery, RAY_NEAREST_ENTRY, (ItemId[2]){0});
    read_ground(context->world, id, step, &ground, plan);
}

// A lone ray would wait for the node, and then for the leaf.
static void prefetch_ground(const World *world, const Character *character) {
    const ShapeInstance *instance = world->proxies[character->ground.id].instance;
    if (character->hint.leaf && instance && instance->shape.kind == &thud_mesh_kind)
        thud_mesh_prefetch(&instance->shape, character->hint);
}

void thud_follow_plan(QueryContext *context, ItemId id, Vec3 motion, FollowPlan *plan) {
    prefetch_ground(context->world, world_character(context->world, id));
    OpenStep step;
    if (begin_plan(context, id, motion, &step, plan))
        cast_ray(context, id, &step, plan);
}

// Plans as many as have the same blockers and fit in a batch of rays, and returns their number.
static size_t plan_together(QueryContext *context, const ItemId *ids, const Points *motions,
                            size_t begin, size_t end, Step *steps) {
    const World *world = context->world;
    Filter scenery = filter_of_scenery(world, world_mover(world, ids[begin]));
    size_t count = 0;
    for (; count < smaller(end - begin, RAY_BATCH) &&
           world_mover(world, ids[begin + count])->blocked_by ==
               world_mover(world, ids[begin])->blocked_by;
         count++)
        PREFETCH(world_character(world, ids[begin + count]));

    OpenStep open[RAY_BATCH];
    size_t places[RAY_BATCH], ray_count = 0;
    RayBatch batch;
    for (size_t i = 0; i < count; i++) {
        if (begin_plan(context, ids[begin + i], points_at(motions, begin + i), &open[ray_count],
                       &steps[i].plan)) {
            batch.rays[ray_count] = open[ray_count].ray;
            places[ray_count++] = i;
        }
    }
    batch.count = ray_count;
    memset(batch.skipped, 0, ray_count * sizeof *batch.skipped);
    thud_query_ray_batch(context, &batch, &scenery, RAY_NEAREST_ENTRY);
    for (size_t ray = 0; ray < ray_count; ray++)
        read_ground(world, ids[begin + places[ray]], &open[ray], &batch.hits[ray],
                    &steps[places[ray]].plan);
    return count;
}

void thud_follow_plan_many(QueryContext *context, const ItemId *ids, const Points *motions,
                           size_t begin, size_t end, Step *steps) {
    for (size_t at = begin; at < end;)
        at += plan_together(context, ids, motions, at, end, steps + (at - begin));
}

bool thud_follow_replan(QueryContext *context, ItemId id, Vec3 motion, FollowPlan *plan) {
    const World *world = context->world;
    const Clearing *clearing =
        plan->has_surveyed ? &plan->clearing : &world_character(world, id)->clearing;
    Vec3 foot = foot_of(world, id);
    OpenStep step;
    split_motion(world, motion, &step);
    if (!vec3_is_coordinate(vec3_add(foot, step.level)) ||
        !clearing_holds(clearing, world_up(world), envelope_of(world, id), foot, step.level))
        return false;
    plan->is_open = false;
    plan->is_still = vec3_is_zero(step.level);
    aim_ray(world, id, plan->is_still ? NULL : clearing, &step);
    cast_ray(context, id, &step, plan);
    return plan->is_open;
}
