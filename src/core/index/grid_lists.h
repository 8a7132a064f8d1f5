// Reads the lists of several cells in turns and without branches, so that their cache misses
// overlap.
#ifndef THUD_INDEX_GRID_LISTS_H
#define THUD_INDEX_GRID_LISTS_H

#include "index/grid.h"

// An item in a bucket's list, and the cell that is wanted from that list.
typedef struct Listed {
    uint64_t key;
    ItemId id;
} Listed;

typedef struct GridLists {
    Listed *queue; // has room for one more than the cells, and one more than the items
    size_t queued;
    size_t cell_count; // that were read
    size_t item_count; // in all the lists, with those of other cells that share a bucket
    size_t strays;
} GridLists;

// False if the window has too many cells or items, for which the octrees do better.
ALWAYS_INLINE bool grid_lists_find(const Grid *grid, const ItemProxy *proxies, Window window,
                                   double most_cells, size_t most_items, Listed *queue,
                                   GridLists *found) {
    GridLists lists = *found = (GridLists){.queue = queue};
    double size = window_size(&window);
    if (size == 0 || size > most_cells)
        return size == 0;
    lists.cell_count = (size_t)size;
    // A copy, which the stores below cannot alias.
    const Grid hash = {.buckets = grid->buckets, .bucket_count = grid->bucket_count};
    for (int64_t k = window.low.at[2]; k <= window.high.at[2]; k++) {
        for (int64_t j = window.low.at[1]; j <= window.high.at[1]; j++) {
            for (int64_t i = window.low.at[0]; i <= window.high.at[0]; i++) {
                uint64_t key = cell_key((Cell){{i, j, k}});
                const Bucket *bucket = grid_bucket(&hash, key);
                PREFETCH(&proxies[bucket->first]);
                queue[lists.queued] = (Listed){key, bucket->first};
                lists.queued += bucket->count > 0;
                lists.item_count += bucket->count;
                lists.strays += bucket->strays;
            }
        }
    }
    *found = lists;
    return lists.item_count <= most_items;
}

// Call it with each `turn` below `item_count`, in order. It gives an item, and says whether that is
// filed in the window.
ALWAYS_INLINE bool grid_lists_take(GridLists *lists, const ItemProxy *proxies, size_t turn,
                                   ItemId *id) {
    Listed listed = lists->queue[turn];
    // NOLINTNEXTLINE(clang-analyzer-core.uninitialized.ArraySubscript): all are queued in time
    const ItemProxy *proxy = &proxies[listed.id];
    PREFETCH(&proxies[proxy->next]);
    lists->queue[lists->queued] = (Listed){listed.key, proxy->next};
    lists->queued += proxy->next != NO_ITEM;
    *id = listed.id;
    return proxy->filed_cell == listed.key;
}

#endif
