// The cell queries. They go by the cell that an item's position is truly in.
#ifndef THUD_WORLD_CELLS_H
#define THUD_WORLD_CELLS_H

#include "world/nearby.h"

// The most cells that a window or a zone may hold.
enum { MAX_WINDOW_CELLS = 1 << 20 };

// The cells within `rings` of the one that holds `point`.
CellRange cells_around(const Grid *grid, Vec3 point, double rings);

double cell_range_size(const CellRange *range);

// The items in `range`, but for `subject`, in order of adding.
Status world_items_in_cells(World *world, const CellRange *range, ItemId subject,
                            const Filter *filter, FoundList *list);

// Counts the items in each cell, the first axis running fastest.
Status world_count_cells(World *world, const CellRange *range, uint32_t *counts);

// Goes through the cells that position ± range meets, in the order of a search that stops at the
// first target: its own cell; those around its nearest corner, the farthest first, and then the
// one it faces; then ring by ring.
typedef struct ZoneWalk {
    CellRange range;
    double home[3];
    int crossed_axes; // on how many axes the range crosses a border

    // The rest count cells from `home`.
    Window offsets;
    Window block; // around the nearest corner
    Cell block_order[8];
    int block_count, block_done;
    int64_t ring;
    Window ring_box; // what of `offsets` is within `ring`
    Cell at;
    bool is_ring_done;
} ZoneWalk;

void zone_begin(ZoneWalk *walk, const World *world, ItemId id, double range);

// Gives the next cell's offset from `home`. False after the last.
bool zone_next(ZoneWalk *walk, Cell *offset);

#endif
