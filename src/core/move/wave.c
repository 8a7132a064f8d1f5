#include "move/wave.h"

#include "move/body.h"
#include "query/search.h"
#include "shape/convex_pairs.h"

// A stranger is a peer near the body that has come since its last step, and that it would take for
// scenery: see likeness.h. This many are no wall.
enum { MOST_STRANGERS = 64 };

// In steps running, so that a spawner that never stops cannot hold anyone for good.
enum { MOST_WAITS = 4 };

// Two items that are in each other by less than this share of their size only touch.
#define TOUCHING 0.01

typedef struct WaveSearch {
    Search search;
    Newcomer own;
    ItemId strangers[MOST_STRANGERS];
    int count;
} WaveSearch;

static Aabb inner_bounds(const ItemProxy *proxy) {
    Vec3 half = aabb_half_extents(proxy->instance->extent);
    return aabb_around(proxy_middle(proxy), vec3_scale(half, 1 - 2 * TOUCHING));
}

static bool may_be_of_wave(const WaveSearch *wave, ItemId id) {
    const ItemProxy *other = &wave->search.context->world->proxies[id];
    return other != wave->own.proxy && thud_is_peer(wave->own.proxy, other);
}

static bool overlap(const World *world, ItemId a, ItemId b) {
    Shape first, second;
    Separation separation;
    return thud_solid_separation(world_shape(world, a, &first), world_shape(world, b, &second), 0,
                                 &separation) &&
           separation.gap < -TOUCHING * world->proxies[a].instance->full_width;
}

static Status list_stranger(Search *search, ItemId id) {
    WaveSearch *wave = (WaveSearch *)search;
    const World *world = search->context->world;
    if (world_order(world, id) > world_character(world, search->filter->ignore)->items_known &&
        may_be_of_wave(wave, id))
        wave->strangers[wave->count++] = id;
    search->is_done = wave->count == MOST_STRANGERS;
    return STATUS_OK;
}

static Status stop_at_third(Search *search, ItemId id) {
    search->is_done = may_be_of_wave((WaveSearch *)search, id) &&
                      overlap(search->context->world, search->filter->ignore, id);
    return STATUS_OK;
}

// Searches in and round the item that the filter ignores. True if a visit ended the search.
static bool search_within(WaveSearch *wave, const Filter *filter, double margin,
                          Status (*visit)(Search *, ItemId)) {
    Search *search = &wave->search;
    search->filter = filter;
    search->bounds =
        aabb_expand(inner_bounds(&search->context->world->proxies[filter->ignore]), margin);
    search->visit = visit;
    (void)thud_search_run(search, BY_BOUNDS);
    return search->is_done;
}

// A wall is seldom added after those who start in it, and its pieces overlap no third item.
static bool may_be_wave(WaveSearch *wave, ItemId id) {
    const World *world = wave->search.context->world;
    Filter filter = filter_of_blockers(world, id);
    bool is_first_step = !world_character(world, id)->items_known;
    for (int i = 0; i < wave->count; i++) {
        filter.ignore = wave->strangers[i];
        if (overlap(world, id, filter.ignore) &&
            ((is_first_step && world_added_before(world, id, filter.ignore)) ||
             search_within(wave, &filter, 0, stop_at_third)))
            return true;
    }
    return false;
}

Manner thud_choose_manner(QueryContext *context, ItemId id, Aabb *seen) {
    const World *world = context->world;
    const Character *memory = world_character(world, id);
    *seen = aabb_empty();
    WaveSearch wave = {{context, .is_cast = true}, .own = {&world->proxies[id], NOTHING_FRESH}};
    Filter filter = filter_of_scenery(world, world_mover(world, id));
    filter.ignore = id;
    filter.newcomer = may_be_in_new_wave(world, id) ? &wave.own : NULL;
    double leap = memory->was_jostled ? 2 * wave.own.proxy->instance->full_width : 0;
    // To mingle with so many, it would have to go through them all.
    if (search_within(&wave, &filter, leap, list_stranger))
        return memory->waits < MOST_WAITS ? MANNER_WAITS : MANNER_MINGLES;
    for (int i = 0; i < wave.count; i++)
        *seen = aabb_merge(*seen, proxy_bounds(&world->proxies[wave.strangers[i]]));
    if (!may_be_wave(&wave, id))
        return MANNER_USUAL;
    return memory->items_known ? MANNER_MINGLES : MANNER_WAITS;
}
