#include "world/grid.h"

enum { FEWEST_BUCKETS = 256, BUCKETS_PER_ITEM = 2 };

static void file(Grid *grid, Spot *spots, ItemId id) {
    Spot *spot = &spots[id];
    Bucket *bucket = grid_bucket(grid, spot->filed_cell);
    spot->previous = NO_ITEM;
    spot->next = bucket->first;
    if (spot->next)
        spots[spot->next].previous = id;
    bucket->first = id;
    bucket->count++;
}

static void count_guest(Grid *grid, const Spot *spot, int change) {
    if (spot->cell != spot->filed_cell)
        grid_bucket(grid, spot->cell)->guests += (uint32_t)change;
}

Status grid_reserve(Grid *grid, Allocator *allocator, Spot *spots, size_t count) {
    if (count * BUCKETS_PER_ITEM <= grid->bucket_count)
        return STATUS_OK;
    size_t bucket_count = FEWEST_BUCKETS;
    while (bucket_count < count * BUCKETS_PER_ITEM)
        bucket_count *= 2;
    Grid old = *grid;
    Bucket *buckets = memory_allocate_zeroed(allocator, bucket_count, sizeof *buckets);
    if (!buckets)
        return STATUS_NO_MEMORY;
    grid->buckets = buckets;
    grid->bucket_count = bucket_count;
    for (size_t i = 0; i < old.bucket_count; i++) {
        for (ItemId id = old.buckets[i].first, next; id; id = next) {
            next = spots[id].next;
            file(grid, spots, id);
            count_guest(grid, &spots[id], 1);
        }
    }
    memory_free(allocator, old.buckets);
    return STATUS_OK;
}

void grid_insert(Grid *grid, Spot *spots, ItemId id) {
    spots[id].cell = spots[id].filed_cell = cell_key(grid_cell(grid, spots[id].position));
    file(grid, spots, id);
}

void grid_remove(Grid *grid, Spot *spots, ItemId id) {
    const Spot *spot = &spots[id];
    Bucket *bucket = grid_bucket(grid, spot->filed_cell);
    if (spot->next)
        spots[spot->next].previous = spot->previous;
    if (spot->previous)
        spots[spot->previous].next = spot->next;
    else
        bucket->first = spot->next;
    bucket->count--;
    count_guest(grid, spot, -1);
}

static bool is_within_margin(const Grid *grid, const Spot *spot) {
    Window around = grid_window(grid, aabb_around(spot->position, vec3_splat(grid->margin)));
    for (int i = 0; i < grid->axis_count; i++) {
        uint64_t steps = (spot->filed_cell >> i * KEY_BITS) - (uint64_t)around.low.at[i];
        if ((steps & KEY_MASK) > (uint64_t)(around.high.at[i] - around.low.at[i]))
            return false;
    }
    return true;
}

bool grid_update(Grid *grid, Spot *spots, ItemId id, uint64_t cell) {
    Spot *spot = &spots[id];
    if (cell != spot->filed_cell && !is_within_margin(grid, spot)) {
        grid_remove(grid, spots, id);
        spot->cell = spot->filed_cell = cell;
        file(grid, spots, id);
        return true;
    }
    if (cell != spot->cell) {
        count_guest(grid, spot, -1);
        spot->cell = cell;
        count_guest(grid, spot, 1);
    }
    return false;
}

Window window_intersection(Window a, Window b) {
    for (int i = 0; i < 3; i++) {
        a.low.at[i] = a.low.at[i] > b.low.at[i] ? a.low.at[i] : b.low.at[i];
        a.high.at[i] = a.high.at[i] < b.high.at[i] ? a.high.at[i] : b.high.at[i];
    }
    return a;
}

Window grid_widen(const Grid *grid, Window window) {
    for (int i = 0; i < grid->axis_count; i++) {
        // The second term covers the rounding of position ± margin, and of its division.
        double farthest = max_of(fabs((double)window.low.at[i]), fabs((double)window.high.at[i]));
        double cells = grid->margin / grid->cell_size[i];
        int64_t rings = cell_floor(cells + (cells + farthest + 1) * 1e-15) + 1;
        window.low.at[i] -= rings;
        window.high.at[i] += rings;
    }
    return window;
}
