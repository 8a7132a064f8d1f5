#include "query/cells.h"

#include "query/nearby.h"

static Status gather_cells(QueryContext *context, const CellRange *range, ItemId subject,
                           const Filter *filter) {
    Nearby nearby;
    thud_nearby_begin(&nearby, context, filter, vec3_splat(0), INFINITY, NULL);
    nearby.cells = range;
    nearby.subject = subject;
    found_begin(context);
    return thud_nearby_gather(&nearby, NO_LIMIT);
}

Status thud_query_items_in_cells(QueryContext *context, const CellRange *range, ItemId subject,
                                 const Filter *filter, FoundList *list) {
    TRY(gather_cells(context, range, subject, filter));
    for (size_t i = 0; i < found_count(context); i++)
        *found_at(context, i) = found_in_order(context->world, found_at(context, i)->id);
    return thud_filter_finish_list(context, filter, list);
}

Status thud_query_count_cells(QueryContext *context, const CellRange *range, uint32_t *counts) {
    Filter all = filter_of_layers(ALL_LAYERS);
    TRY(gather_cells(context, range, NO_ITEM, &all));
    memset(counts, 0, (size_t)thud_cell_range_size(range) * sizeof *counts);
    for (size_t i = 0; i < found_count(context); i++) {
        Vec3 position = context->world->proxies[found_at(context, i)->id].position;
        double index = 0;
        for (int axis = 2; axis >= 0; axis--)
            index =
                index * (range->high[axis] - range->low[axis] + 1) +
                (cell_coordinate(&context->world->indexes.grid, position, axis) - range->low[axis]);
        counts[(size_t)index]++;
    }
    return STATUS_OK;
}
