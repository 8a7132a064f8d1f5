#include "world/beam.h"
#include "world/queries.h"

typedef struct SweepSearch {
    Beam beam;
    const Shape *shape;
    ItemSweepHit blocker; // the nearest so far, which is then not swept again
} SweepSearch;

// In place of a fraction, for an item that the shape starts in contact with.
enum { AT_REST = -1 };

// Lists the items that could decide the answer. Each is swept the whole way, so that its fraction
// does not depend on the order of the search.
static Status visit(Search *search, ItemId id) {
    SweepSearch *sweep = (SweepSearch *)search;
    Shape storage;
    const Shape *other = world_shape(search->world, id, &storage);
    search->world->stats.shapes_tested++;
    if (shape_rests_on(sweep->shape, other))
        return found_add(search->world, (Found){AT_REST, id, NO_ITEM});
    SweepHit hit;
    if (!shape_sweep(sweep->shape, other, sweep->beam.direction, GRAZES_STOP, &hit))
        return STATUS_OK;
    if (!hit.is_graze && (!sweep->blocker.id || hit.fraction < sweep->blocker.hit.fraction)) {
        sweep->blocker = (ItemSweepHit){id, hit};
        if (!search->filter->test)
            beam_shorten(&sweep->beam, hit.fraction);
    }
    return found_add(search->world, (Found){hit.fraction, id, NO_ITEM});
}

static bool sweep_item(const SweepSearch *sweep, ItemId id, Grazes grazes, ItemSweepHit *hit) {
    if (id == sweep->blocker.id) {
        *hit = sweep->blocker;
        return true;
    }
    Shape storage;
    hit->id = id;
    return shape_sweep(sweep->shape, world_shape(sweep->beam.search.world, id, &storage),
                       sweep->beam.direction, grazes, &hit->hit);
}

// In a tie, an item that blocks the way comes before one that is only grazed.
static bool comes_before(const World *world, const ItemSweepHit *a, const ItemSweepHit *b) {
    if (a->hit.fraction != b->hit.fraction)
        return a->hit.fraction < b->hit.fraction;
    if (a->hit.is_graze != b->hit.is_graze)
        return b->hit.is_graze;
    return world_added_before(world, a->id, b->id);
}

// A shape that rests on one item slides over its seams with the others, as over those of a mesh.
static Status choose(const SweepSearch *sweep, const Filter *filter, ItemSweepHit *best) {
    World *world = sweep->beam.search.world;
    Grazes grazes = GRAZES_STOP;
    *best = (ItemSweepHit){NO_ITEM, {.fraction = INFINITY}};
    for (size_t i = 0; i < found_count(world); i++) {
        Found found = *found_at(world, i);
        if (found.distance > best->hit.fraction)
            break;
        bool is_accepted;
        TRY(filter_test(world, filter, found.id, &is_accepted));
        if (!is_accepted)
            continue;
        if (found.distance == AT_REST)
            grazes = GRAZES_PASS;
        ItemSweepHit next;
        if (sweep_item(sweep, found.id, grazes, &next) && comes_before(world, &next, best))
            *best = next;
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
    return choose(&sweep, filter, hit);
}
