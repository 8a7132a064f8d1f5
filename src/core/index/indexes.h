// What finds a world's items quickly. All of it follows from the state, and no result depends on
// it.
//
// Moving an item only refiles it in the grid and notes it in its layer's journal, so it cannot
// fail. The octrees catch up from the journals in index/update.h, and the pairs in pair_cache.h.
#ifndef THUD_INDEX_INDEXES_H
#define THUD_INDEX_INDEXES_H

#include "index/grid.h"
#include "index/octree.h"
#include "world/layers.h"

// A layer this small is quicker to go through than to keep in a tree.
enum { LARGEST_SCANNED_LAYER = 12 };

typedef struct LayerIndex {
    // A ring of the ids that last changed. A reader that falls behind goes through the members.
    ItemId *journal;
    size_t journal_size; // a power of two, or 0
    uint64_t changes;
    Octree trees[TREE_KINDS];
    uint64_t keeps_positions_until; // of `changes`: see update.c
} LayerIndex;

typedef struct Indexes {
    Grid grid; // its lists run through the proxies
    uint64_t refiles;
    uint64_t scanned_steps; // see scans_characters, in world/notices.c
    LayerMask position_trees_kept;
    bool has_lacked_memory;         // so a tree may be out of date after an update
    struct PairCaches *pair_caches; // NULL until first used; it begins with a Shared
    Forest forests[TREE_KINDS];
    LayerIndex layers[MAX_LAYERS];
} Indexes;

ALWAYS_INLINE void journal_add(LayerIndex *layer, ItemId id) {
    layer->journal[layer->changes++ & (layer->journal_size - 1)] = id;
}

// Whether it still holds every change since the layer had had `changes_seen`.
static inline bool journal_reaches(const LayerIndex *layer, uint64_t changes_seen) {
    return layer->changes - changes_seen <= layer->journal_size;
}

static inline ItemId journal_entry(const LayerIndex *layer, uint64_t change) {
    return layer->journal[change & (layer->journal_size - 1)];
}

ALWAYS_INLINE bool tree_is_current(const LayerIndex *layer, TreeKind kind) {
    return layer->trees[kind].changes_seen == layer->changes;
}

// Sizes the journal for a layer of `member_count` items.
Status thud_journal_reserve(LayerIndex *layer, Allocator *allocator, size_t member_count);

// Takes an item out of the trees of the layer that it is leaving.
void thud_indexes_leave_layer(Indexes *indexes, int layer, ItemId id);

void thud_indexes_free(Indexes *indexes, Allocator *allocator);

#endif
