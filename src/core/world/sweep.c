#include "world/beam.h"
#include "world/queries.h"

typedef struct SweepSearch {
    Beam beam;
    const Shape *shape;
    ItemSweepHit best;
} SweepSearch;

// Always sweeps the whole way, so that the answer does not depend on the order of the search.
static bool sweep_item(const SweepSearch *sweep, ItemId id, SweepHit *hit) {
    World *world = sweep->beam.search.world;
    Shape storage;
    world->stats.shapes_tested++;
    return shape_sweep(sweep->shape, world_shape(world, id, &storage), sweep->beam.direction, 1,
                       hit);
}

static Status visit(Search *search, ItemId id) {
    SweepSearch *sweep = (SweepSearch *)search;
    SweepHit hit;
    if (!sweep_item(sweep, id, &hit))
        return STATUS_OK;
    Found found = {hit.fraction, id, NO_ITEM};
    if (search->filter->test)
        return found_add(search->world, found);
    Found best = {sweep->best.hit.fraction, sweep->best.id, NO_ITEM};
    if (!best.id || found_precedes(search->world, &found, &best)) {
        sweep->best = (ItemSweepHit){id, hit};
        beam_shorten(&sweep->beam, hit.fraction);
    }
    return STATUS_OK;
}

Status world_sweep(World *world, const Shape *shape, Vec3 motion, const Filter *filter,
                   ItemSweepHit *hit) {
    Aabb bounds = aabb_expand(search_bounds(shape), 16 * DBL_EPSILON * vec3_max_abs(motion));
    SweepSearch sweep = {
        beam_begin(world, filter, aabb_center(bounds), motion, aabb_half_extents(bounds), 1),
        .shape = shape};
    sweep.beam.search.visit = visit;
    found_begin(world);
    TRY(search_run(&sweep.beam.search, BY_BOUNDS));
    TRY(found_sort(world, 0));
    for (size_t i = 0; i < found_count(world) && !sweep.best.id; i++) {
        ItemId id = found_at(world, i)->id;
        bool is_accepted;
        TRY(filter_test(world, filter, id, &is_accepted));
        if (is_accepted && sweep_item(&sweep, id, &sweep.best.hit))
            sweep.best.id = id;
    }
    *hit = sweep.best;
    return STATUS_OK;
}
