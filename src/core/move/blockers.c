#include "move/blockers.h"

#include "query/queries.h"
#include "query/search.h"
#include "world/characters.h"

// Beyond these, the octrees do better.
enum { MOST_CELLS = 27, MOST_ITEMS = 64 };

// The cells that list any item, of those in which a character that meets the box may be filed.
typedef struct Cells {
    uint64_t keys[MOST_CELLS + 1];
    ItemId firsts[MOST_CELLS + 1];
    size_t count;
} Cells;

// False if they are too many or too crowded.
static bool find_cells(QueryContext *context, Aabb box, Cells *cells) {
    const World *world = context->world;
    const Grid *grid = &world->indexes.grid;
    Aabb extent = world->characters.extent;
    Aabb positions = {vec3_sub(box.min, extent.max), vec3_sub(box.max, extent.min)};
    Window window = grid_window(grid, aabb_pad(aabb_expand(positions, grid->margin)));
    if (window_size(&window) > MOST_CELLS)
        return false;
    size_t count = 0, item_count = 0;
    Cell cell = window.low;
    do {
        const Bucket *bucket = grid_bucket(grid, cells->keys[count] = cell_key(cell));
        PREFETCH(&world->proxies[bucket->first]);
        cells->firsts[count] = bucket->first;
        count += bucket->count > 0;
        item_count += bucket->count;
        context->counters.cells_visited++;
    } while (window_step(&window, &cell));
    cells->count = count;
    return item_count <= MOST_ITEMS;
}

static Status add_characters(QueryContext *context, const Cells *cells, Aabb box,
                             const Filter *filter) {
    const World *world = context->world;
    box = aabb_pad(box); // as a search does
    for (size_t i = 0; i < cells->count; i++) {
        for (ItemId id = cells->firsts[i]; id; id = world->proxies[id].next) {
            const ItemProxy *proxy = &world->proxies[id];
            Aabb bounds = proxy_bounds(proxy);
            if (boxes_meet(&box, &bounds) & (id != filter->ignore) &&
                proxy->filed_cell == cells->keys[i] && proxy->flags & ITEM_CHARACTER &&
                filter_meets(filter, proxy, id)) {
                PREFETCH(&world_character(world, id)->ground);
                TRY(found_add(context, found_in_order(world, id)));
            }
        }
    }
    return STATUS_OK;
}

typedef struct BlockerSearch {
    Search search;
    size_t enough;
    uint8_t needed_flags;
} BlockerSearch;

static Status add_blocker(Search *search, ItemId id) {
    const BlockerSearch *blockers = (const BlockerSearch *)search;
    QueryContext *context = search->context;
    if (blockers->needed_flags & ~context->world->proxies[id].flags)
        return STATUS_OK;
    search->is_done = found_count(context) + 1 >= blockers->enough;
    return found_add(context, found_in_order(context->world, id));
}

static Status add_from_trees(QueryContext *context, Aabb box, const Filter *filter, size_t enough,
                             uint8_t needed_flags) {
    BlockerSearch blockers = {
        {context, filter, .is_cast = true, .bounds = aabb_pad(box), .visit = add_blocker},
        enough,
        needed_flags};
    return thud_search_run(&blockers.search, BY_BOUNDS);
}

Status thud_list_blockers(QueryContext *context, ItemId id, Aabb box, size_t enough,
                          FoundList *list) {
    const World *world = context->world;
    Filter rest = filter_of_blockers(world, id), characters = rest;
    characters.layers &= ~world_scenery_layers(world, rest.layers) & world->indexed_layers;
    Cells cells;
    found_begin(context);
    if (characters.layers && find_cells(context, box, &cells)) {
        TRY(add_characters(context, &cells, box, &characters));
        rest.layers &= ~characters.layers;
    }
    TRY(add_from_trees(context, box, &rest, enough, 0));
    return thud_filter_finish_list(context, &rest, list);
}

Status thud_list_blocking_characters(QueryContext *context, ItemId id, Aabb box, size_t enough,
                                     FoundList *list) {
    const World *world = context->world;
    Filter filter = filter_of_blockers(world, id);
    filter.layers &= world->characters.layers;
    Cells cells;
    found_begin(context);
    TRY(find_cells(context, box, &cells)
            ? add_characters(context, &cells, box, &filter)
            : add_from_trees(context, box, &filter, enough, ITEM_CHARACTER));
    return thud_filter_finish_list(context, &filter, list);
}
