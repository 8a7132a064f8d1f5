#include "world/bins.h"

// Enough that the 27 bins around any one are all different.
enum { FEWEST_BINS = 512 };

static void release_members(Shared *shared) {
    Bins *bins = (Bins *)shared;
    array_free(shared->allocator, &bins->staged);
    array_free(shared->allocator, &bins->entries);
    array_free(shared->allocator, &bins->starts);
}

Status bins_begin(World *world, size_t count, Bins **bins) {
    if (!world->bins)
        world->bins = shared_create(&world->allocator, sizeof *world->bins, release_members);
    *bins = world->bins;
    if (!*bins || !array_reserve(&world->allocator, &(*bins)->staged, count + 1))
        return STATUS_NO_MEMORY;
    (*bins)->staged.count = 0;
    return STATUS_OK;
}

static void lay_out(Bins *bins, const Grid *grid, size_t wanted) {
    uint32_t count = FEWEST_BINS;
    while (count < wanted)
        count *= 2;
    bins->mask = count - 1;
    // An odd stride spreads a line of points along any axis over all the bins.
    bool is_flat = grid->axis_count == 2;
    uint32_t side = 3;
    while (side * side * (is_flat ? 1 : side) < count)
        side += 2;
    bins->strides[0] = 1;
    bins->strides[1] = bins->strides[2] = 0;
    bins->strides[grid->axes[1]] = side;
    if (!is_flat)
        bins->strides[2] = side * side + 2;
}

static double farthest_coordinate(const Bins *bins) {
    Vec3 farthest = vec3_splat(0);
    for (size_t i = 0; i < bins->staged.count; i++)
        farthest = vec3_max(farthest, vec3_abs(bins->staged.items[i].point));
    return vec3_max_abs(farthest);
}

// Leaves each bin's end in `starts`.
static void count_entries(Bins *bins) {
    uint32_t *starts = bins->starts.items;
    memset(starts, 0, (bins->mask + 1) * sizeof *starts);
    const Bins layout = *bins; // a copy, which the stores below cannot alias
    uint64_t sharing = 0;
    for (size_t i = 0; i < layout.staged.count; i++) {
        BinEntry *entry = &layout.staged.items[i];
        uint32_t bin = bins_coordinate(&layout, entry->point.x);
        if (layout.strides[1])
            bin += bins_coordinate(&layout, entry->point.y) * layout.strides[1];
        if (layout.strides[2])
            bin += bins_coordinate(&layout, entry->point.z) * layout.strides[2];
        entry->bin = bin & layout.mask;
        sharing += starts[entry->bin]++;
    }
    bins->crowding = 2 * (double)sharing / max_of((double)layout.staged.count, 1);
    uint32_t total = 0;
    for (size_t bin = 0; bin <= layout.mask; bin++)
        starts[bin] = total += starts[bin];
}

Status bins_sort(Bins *bins, const Grid *grid, double width, size_t bins_per_entry) {
    Allocator *allocator = bins->shared.allocator;
    size_t count = bins->staged.count;
    lay_out(bins, grid, count * bins_per_entry);
    // The margins cover rounding, and the odd factor keeps a lattice of points out of step.
    bins->width = width + 1e-14 * farthest_coordinate(bins) + 1e-100;
    bins->scale = 1 / (bins->width * 1.0123);
    if (!array_reserve(allocator, &bins->starts, (size_t)bins->mask + 2 + LONGEST_BIN_RUN))
        return STATUS_NO_MEMORY;
    count_entries(bins);

    uint32_t *starts = bins->starts.items;
    size_t repeated = starts[LONGEST_BIN_RUN - 1];
    if (!array_reserve(allocator, &bins->entries, count + repeated + SPARE_ENTRIES))
        return STATUS_NO_MEMORY;
    BinEntry *entries = bins->entries.items;
    const BinEntry *staged = bins->staged.items;
    for (size_t i = count; i-- > 0;)
        entries[--starts[staged[i].bin]] = staged[i];
    memcpy(entries + count, entries, repeated * sizeof *entries);
    memset(entries + count + repeated, 0, SPARE_ENTRIES * sizeof *entries);
    for (uint32_t i = 0; i <= LONGEST_BIN_RUN; i++)
        starts[bins->mask + 1 + i] = (uint32_t)count + starts[i];
    bins->entries.count = count;
    return STATUS_OK;
}
