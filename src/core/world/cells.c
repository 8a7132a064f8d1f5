#include "world/cells.h"

#include "world/nearby.h"

static Status gather_cells(World *world, const CellRange *range, ItemId subject,
                           const Filter *filter) {
    Nearby nearby = nearby_begin(world, filter, vec3_splat(0), INFINITY, NULL);
    nearby.cells = range;
    nearby.subject = subject;
    found_begin(world);
    return nearby_gather(&nearby, NO_LIMIT);
}

Status world_items_in_cells(World *world, const CellRange *range, ItemId subject,
                            const Filter *filter, FoundList *list) {
    TRY(gather_cells(world, range, subject, filter));
    for (size_t i = 0; i < found_count(world); i++)
        *found_at(world, i) = found_in_order(world, found_at(world, i)->id);
    return filter_finish_list(world, filter, list);
}

Status world_count_cells(World *world, const CellRange *range, uint32_t *counts) {
    Filter all = filter_of_layers(ALL_LAYERS);
    TRY(gather_cells(world, range, NO_ITEM, &all));
    memset(counts, 0, (size_t)cell_range_size(range) * sizeof *counts);
    for (size_t i = 0; i < found_count(world); i++) {
        Vec3 position = world->spots[found_at(world, i)->id].position;
        double index = 0;
        for (int axis = 2; axis >= 0; axis--)
            index = index * (range->high[axis] - range->low[axis] + 1) +
                    (cell_coordinate(&world->grid, position, axis) - range->low[axis]);
        counts[(size_t)index]++;
    }
    return STATUS_OK;
}
