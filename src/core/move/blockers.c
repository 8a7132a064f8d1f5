#include "move/blockers.h"

#include "index/grid_lists.h"
#include "query/queries.h"
#include "query/search.h"
#include "world/characters.h"

// Beyond these, the octrees do better.
enum { MOST_CELLS = 27, MOST_ITEMS = 64 };

// False if the cells in which a character that meets the box may be filed are too many or too
// crowded.
static bool find_lists(QueryContext *context, Aabb box, Listed *queue, GridLists *lists) {
    const World *world = context->world;
    const Grid *grid = &world->indexes.grid;
    Aabb extent = world->characters.extent;
    Aabb positions = {vec3_sub(box.min, extent.max), vec3_sub(box.max, extent.min)};
    Window window = grid_window(grid, aabb_pad(aabb_expand(positions, grid->margin)));
    bool is_few =
        grid_lists_find(grid, world->proxies, window, MOST_CELLS, MOST_ITEMS, queue, lists);
    context->counters.cells_visited += lists->cell_count;
    return is_few;
}

static Status add_from_grid(QueryContext *context, GridLists lists, Aabb box,
                            const Filter *filter) {
    const World *world = context->world;
    box = aabb_pad(box); // as a search does
    for (size_t i = 0; i < lists.item_count; i++) {
        ItemId id;
        bool is_filed = grid_lists_take(&lists, world->proxies, i, &id);
        const ItemProxy *proxy = &world->proxies[id];
        Aabb bounds = proxy_bounds(proxy);
        if (is_filed & boxes_meet(&box, &bounds) & (id != filter->ignore) &&
            filter_meets(filter, proxy, id)) {
            PREFETCH(&world_character(world, id)->ground);
            TRY(found_add(context, found_in_order(world, id)));
        }
    }
    return STATUS_OK;
}

Status thud_list_blockers(QueryContext *context, ItemId id, Aabb box, size_t enough,
                          FoundList *list) {
    const World *world = context->world;
    Filter rest = filter_of_blockers(world, id), characters = rest;
    characters.layers &= ~world_scenery_layers(world, rest.layers) & world->indexed_layers;
    Listed queue[MOST_ITEMS + 1];
    GridLists lists;
    if (!characters.layers || !find_lists(context, box, queue, &lists))
        return thud_query_some_obstacles(context, box, &rest, enough, list);
    rest.layers &= ~characters.layers;
    TRY(thud_query_some_obstacles(context, box, &rest, enough, list));
    TRY(add_from_grid(context, lists, box, &characters));
    return thud_filter_finish_list(context, &characters, list);
}

Status thud_list_blocking_characters(QueryContext *context, ItemId id, Aabb box, size_t enough,
                                     FoundList *list) {
    const World *world = context->world;
    Filter filter = filter_of_blockers(world, id);
    filter.layers &= world->characters.layers;
    filter.needed_flags = ITEM_CHARACTER;
    Listed queue[MOST_ITEMS + 1];
    GridLists lists;
    if (!(filter.layers & world->indexed_layers) || !find_lists(context, box, queue, &lists))
        return thud_query_some_obstacles(context, box, &filter, enough, list);
    found_begin(context);
    TRY(add_from_grid(context, lists, box, &filter));
    return thud_filter_finish_list(context, &filter, list);
}
