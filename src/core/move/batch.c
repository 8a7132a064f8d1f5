// The list is taken in rounds. The threads compute a round's steps from the world as it is when the
// round begins, and the calling thread then commits them in order. A step that may have seen a
// character which has since moved is computed again, so the bits are those of single calls.
#include "move/batch.h"

#include "move/changed_boxes.h"
#include "move/follow_plan.h"
#include "move/obstacle.h"
#include "query/batch.h"
#include "world/verify.h"

enum {
    LONGEST_ROUND = 2048,
    ROUNDS_IN_A_LIST = 8, // in a shorter round, fewer characters meet one another
    WALK_PORTION = 8,
    // When most of a round had to be computed again, this many go by without the threads.
    PAUSE = 3,
};

typedef struct MoveBatch {
    Shared shared;
    ARRAY(Step) steps;
    ARRAY(bool) is_member; // by ItemId; all false between uses
    ChangedBoxes changed;
} MoveBatch;

typedef struct Round {
    Mover mover;
    const ItemId *ids;
    const Points *motions;
    MoveBatch *batch;
    size_t first, count;
    LayerMask layers, blocked_by; // of all its members
    bool computes_ahead;
} Round;

static void release_members(Shared *shared) {
    MoveBatch *batch = (MoveBatch *)shared;
    array_free(shared->allocator, &batch->steps);
    array_free(shared->allocator, &batch->is_member);
    thud_changed_boxes_free(&batch->changed, shared->allocator);
}

static Status reserve(World *world, size_t longest, MoveBatch **reserved) {
    Allocator *allocator = &world->allocator;
    MoveScratch *scratch = world->context.move_scratch;
    TRY(thud_move_scratch_reserve(&world->context));
    if (!scratch->batch)
        scratch->batch = shared_create(allocator, sizeof(MoveBatch), release_members);
    MoveBatch *batch = *reserved = scratch->batch;
    if (!batch || !array_reserve(allocator, &batch->steps, longest) ||
        !array_reserve(allocator, &batch->is_member, world->id_limit))
        return STATUS_NO_MEMORY;
    while (batch->is_member.count < world->id_limit)
        batch->is_member.items[batch->is_member.count++] = false;
    return world->pool ? thud_changed_boxes_reserve(&batch->changed, allocator, longest)
                       : STATUS_OK;
}

// No item comes twice in a round. One that is not yet a character is scenery to the others until it
// steps, so it can only begin a round.
static void choose_members(const World *world, Round *round, size_t limit) {
    bool *is_member = round->batch->is_member.items;
    const ItemId *ids = round->ids + round->first;
    LayerMask layers = 0, blocked_by = 0;
    size_t count = 0;
    for (; count < limit && world_is_character(world, ids[count]) && !is_member[ids[count]];
         count++) {
        is_member[ids[count]] = true;
        layers |= (LayerMask)1 << world->proxies[ids[count]].layer;
        blocked_by |= world_mover(world, ids[count])->blocked_by;
    }
    for (size_t i = 0; i < count; i++)
        is_member[ids[i]] = false;
    round->count = count;
    round->layers = layers;
    round->blocked_by = blocked_by;
}

// A step that fails here is left for the calling thread, which reports the failure in its turn.
static Status compute_ahead(QueryContext *context, void *data, size_t begin, size_t end) {
    const Round *round = data;
    Step *steps = round->batch->steps.items;
    if (round->mover == MOVER_FOLLOW)
        thud_follow_plan_many(context, round->ids, round->motions, round->first + begin,
                              round->first + end, steps + begin);
    if (!round->computes_ahead)
        return STATUS_OK;
    bool has_scratch = thud_move_scratch_create(context) == STATUS_OK;
    for (size_t i = begin, at = round->first + begin; i < end; i++, at++)
        steps[i].is_computed =
            has_scratch && thud_move_compute(context, round->mover, round->ids[at],
                                             points_at(round->motions, at), &steps[i]) == STATUS_OK;
    return STATUS_OK;
}

static bool is_still_right(const World *world, const Round *round, ItemId id, const Step *step) {
    LayerMask layers = world_mover(world, id)->blocked_by & round->layers;
    return step->is_computed && !step->depends_on_carrier &&
           !(layers && thud_changed_boxes_may_meet(&round->batch->changed, step->seen, layers));
}

ALWAYS_INLINE StepOutcome outcome_of(const MoveResult *result) {
    return (StepOutcome){result->position, (result->ground.id ? STEP_GROUNDED : 0) |
                                               (result->wall.id ? STEP_HIT_WALL : 0) |
                                               (result->ceiling ? STEP_HIT_CEILING : 0)};
}

static Status commit_round(World *world, const Round *round, StepOutcome *outcomes, size_t *done,
                           size_t *computed_here) {
    ChangedBoxes *changed = &round->batch->changed;
    bool block_each_other = round->layers & round->blocked_by;
    bool may_meet = round->computes_ahead && block_each_other;
    if (may_meet)
        thud_changed_boxes_begin(changed, &world->indexes.grid,
                                 3 * world->proxies[round->ids[round->first]].instance->width);
    for (size_t i = 0, at = round->first; i < round->count; i++, *done = ++at) {
        ItemId id = round->ids[at];
        Step *step = &round->batch->steps.items[i];
        if (!round->computes_ahead || !is_still_right(world, round, id, step)) {
            QueryContext *context = block_each_other ? move_context(world, id) : &world->context;
            TRY(thud_move_compute(context, round->mover, id, points_at(round->motions, at), step));
            ++*computed_here;
        }
        const ItemProxy *proxy = &world->proxies[id];
        Vec3 from = proxy->position;
        thud_move_commit(world, id, round->mover, step);
        if (may_meet)
            thud_changed_boxes_add(
                changed,
                aabb_merge(aabb_translate(proxy->instance->extent, from), proxy_bounds(proxy)),
                proxy->layer);
        outcomes[at] = outcome_of(&step->result);
    }
    return STATUS_OK;
}

static size_t longest_round(const World *world, size_t count, size_t portion) {
    if (!world->pool)
        return smaller(count, RAY_BATCH);
    size_t share = smaller(count / ROUNDS_IN_A_LIST, LONGEST_ROUND);
    size_t shortest = 2 * portion * (size_t)thud_pool_threads(world->pool);
    return smaller(count, share > shortest ? share : shortest);
}

Status thud_world_step_many(World *world, Mover mover, const ItemId *ids, const Points *motions,
                            StepOutcome *outcomes, size_t *done) {
    *done = 0;
    Round round = {mover, ids, motions, .batch = NULL};
    size_t portion = mover == MOVER_FOLLOW ? RAY_BATCH : WALK_PORTION;
    size_t longest = longest_round(world, motions->count, portion);
    TRY(thud_move_prepare(world, motions->count, NO_ITEM));
    TRY(reserve(world, longest, &round.batch));
    for (int pause = 0; *done < motions->count;) {
        round.first = *done;
        move_enlist(world, ids[*done]);
        choose_members(world, &round, smaller(longest, motions->count - *done));
        size_t computed_here = 0;
        round.computes_ahead = world->pool && round.count > portion && pause == 0;
        TRY(thud_batch_run(world, &(Batch){compute_ahead, &round, round.count, portion,
                                           .needs.by_bounds = round.blocked_by}));
        TRY(commit_round(world, &round, outcomes, done, &computed_here));
        if (round.computes_ahead && 2 * computed_here > round.count)
            pause = PAUSE;
        else if (pause > 0)
            pause--;
    }
    world_verify_after(world, motions->count);
    return STATUS_OK;
}
