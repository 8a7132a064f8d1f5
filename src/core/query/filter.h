// Which items a query considers.
#ifndef THUD_QUERY_FILTER_H
#define THUD_QUERY_FILTER_H

#include "index/likeness.h"
#include "query/found.h"

// It runs on the calling thread, and may query the world. If it fails, the query fails with its
// status and reads nothing more.
typedef Status FilterTest(void *data, ItemId id, bool *is_accepted);

typedef struct Filter {
    LayerMask layers;
    LayerMask sensor_layers; // the layers whose sensors rays, sweeps and sight can meet
    const ItemId *ignored;   // besides `ignore`, in rising order
    uint32_t ignored_count;
    ItemId ignore;
    // Scenery is whatever is not bounded and convex, and all of `scenery_layers` but characters.
    bool skips_scenery;
    LayerMask scenery_layers;
    // Rays, sweeps and sight pass through an item that has any of the first, or lacks any of the
    // second. Both are among the LIKENESS_FLAGS.
    uint8_t skipped_flags, needed_flags;
    const Newcomer *newcomer; // leaves out the items that may share its wave; or NULL
    FilterTest *test; // or NULL; runs at most once an item, after the candidates are gathered
    void *data;
} Filter;

static inline Filter filter_of_layers(LayerMask layers) {
    return (Filter){.layers = layers};
}

// What stops an item when it moves.
static inline Filter filter_of_blockers(const World *world, ItemId id) {
    return (Filter){.layers = world_mover(world, id)->blocked_by, .ignore = id};
}

// Sorts `ids`, which must outlive the filter, and has it leave them out.
void thud_filter_ignore_all(Filter *filter, ItemId *ids, size_t count);

// Whether it has `ignored`, `skips_scenery` or `newcomer`, and whether those leave an item out.
ALWAYS_INLINE bool filter_has_exceptions(const Filter *filter) {
    return filter->ignored_count || filter->skips_scenery || filter->newcomer;
}

bool thud_filter_excepts(const Filter *filter, const ItemProxy *proxy, ItemId id);

ALWAYS_INLINE bool filter_meets_flags(const Filter *filter, uint8_t flags) {
    return (flags & (filter->skipped_flags | filter->needed_flags)) == filter->needed_flags;
}

// These two leave out `test`. The second is for rays, sweeps and sight.
ALWAYS_INLINE bool filter_admits(const Filter *filter, const ItemProxy *proxy, ItemId id) {
    return (filter->layers >> proxy->layer & 1) && id != filter->ignore &&
           !(filter_has_exceptions(filter) && thud_filter_excepts(filter, proxy, id));
}

ALWAYS_INLINE bool filter_meets(const Filter *filter, const ItemProxy *proxy, ItemId id) {
    LayerMask layers = proxy->flags & ITEM_SENSOR ? filter->sensor_layers : ALL_LAYERS;
    return (layers >> proxy->layer & 1) && filter_meets_flags(filter, proxy->flags) &&
           filter_admits(filter, proxy, id);
}

// True only if filter_meets refuses every item that has this likeness.
static inline bool filter_passes_through_all(const Filter *filter, const Likeness *likeness) {
    return !filter_meets_flags(filter, likeness->flags) ||
           (filter->newcomer && !(likeness->flags & ITEM_CHARACTER) &&
            thud_all_look_like(filter->newcomer->proxy, likeness));
}

// Runs `test`, if there is one. What the running query has found is kept, but may move.
Status thud_filter_test(QueryContext *context, const Filter *filter, ItemId id, bool *is_accepted);

// Sorts the running query's list, and drops the items that `test` refuses.
Status thud_filter_finish_list(QueryContext *context, const Filter *filter, FoundList *list);

// For a query that may meet an item twice: remembers what a filter's test said.
typedef struct FilterMemo {
    const QueryContext *context;
    FilterTest *test;
    void *data;
    uint8_t *verdicts; // by ItemId; NULL until the test first runs
} FilterMemo;

// Routes the tests of two filters through `memos`; through one, if they are the same test.
void thud_filter_memos_begin(QueryContext *context, FilterMemo memos[2], Filter *first,
                             Filter *second);
void thud_filter_memos_end(FilterMemo memos[2]);

#endif
