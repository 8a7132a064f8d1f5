#include "query/grid_items.h"

#include "index/grid_lists.h"
#include "query/search.h"

enum { MOST_CELLS = 18 };

// A small item reaches at most this share of a cell from its position.
#define SMALL_REACH 0.5

void thud_grid_items_find(const World *world, LayerMask layers, const Aabb *box, GridItems *found) {
    const Grid *grid = &world->indexes.grid;
    found->layers = found->count = found->cells_read = 0;
    LayerMask small = 0;
    double reach = 0;
    for (LayerMask left = layers & world->indexed_layers; left; left &= left - 1) {
        double own = world->layers[lowest_bit(left)].reach;
        if (own <= SMALL_REACH * grid->cell_size[0]) {
            small |= (LayerMask)1 << lowest_bit(left);
            reach = max_of(reach, own);
        }
    }
    if (!small)
        return;
    // The last term covers the rounding of a position plus its reach and the margin.
    double farthest = max_of(vec3_max_abs(box->min), vec3_max_abs(box->max));
    reach += grid->margin + 1e-14 * (farthest + reach + grid->margin);
    Window window = grid_window(grid, aabb_expand(*box, reach));
    Listed queue[MOST_GRID_ITEMS + 1];
    GridLists lists;
    if (!grid_lists_find(grid, world->proxies, window, MOST_CELLS, MOST_GRID_ITEMS, queue, &lists))
        return;
    size_t count = 0;
    for (size_t i = 0; i < lists.item_count; i++) {
        ItemId id;
        bool is_filed = grid_lists_take(&lists, world->proxies, i, &id);
        Aabb bounds = proxy_bounds(&world->proxies[id]);
        found->ids[count] = id;
        count += is_filed & (small >> world->proxies[id].layer) & boxes_meet(box, &bounds);
    }
    found->layers = small;
    found->count = count;
    found->cells_read = lists.cell_count;
}
