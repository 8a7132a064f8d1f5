#include "world/pair_bins.h"

#include "world/bins.h"

enum {
    GLANCE = 4,        // how many entries of a run are read at a time
    MOST_CROWDED = 64, // beyond this many to a bin, the octrees do better
};

_Static_assert((int)GLANCE <= (int)SPARE_ENTRIES, "a glance may pass the last entry");

typedef struct WidthCensus {
    size_t counts[WIDTH_CLASSES];
    double widest[WIDTH_CLASSES];
    double farthest; // of any coordinate of the middle of an item's bounds
} WidthCensus;

static void count_members(const World *world, const IdArray *members, WidthCensus *census) {
    for (size_t i = 0; i < members->count;) {
        const Form *form = world->spots[members->items[i]].form;
        size_t start = i;
        double farthest = 0;
        for (; i < members->count && world->spots[members->items[i]].form == form; i++)
            farthest = max_of(farthest, vec3_max_abs(world->spots[members->items[i]].position));
        census->counts[form->width_class] += i - start;
        census->widest[form->width_class] = max_of(census->widest[form->width_class], form->width);
        census->farthest = max_of(census->farthest, farthest + vec3_max_abs(form->middle));
    }
}

// The widest class to bin. The few items that are much wider than the rest search the octrees.
static int choose_class(const WidthCensus *census, size_t total) {
    int chosen = WIDTH_CLASSES - 2;
    for (size_t wider = 0; chosen > 0; chosen--) {
        wider += census->counts[chosen];
        if (wider * SEARCH_COST > total)
            break;
    }
    return chosen < WIDTH_CLASSES - 2 ? chosen + 1 : chosen;
}

NarrowItems narrow_items(const World *world, LayerMask layers) {
    WidthCensus census = {{0}, {0}, 0};
    for (LayerMask left = layers & world->occupied_layers; left; left &= left - 1)
        count_members(world, &world->layers[lowest_bit(left)].members, &census);

    NarrowItems narrow = {.layers = layers,
                          .widest_class = choose_class(&census, world_count_in(world, layers)),
                          .farthest = census.farthest};
    for (int i = 0; i <= narrow.widest_class; i++) {
        narrow.width = max_of(narrow.width, census.widest[i]);
        narrow.count += census.counts[i];
    }
    return narrow;
}

// Stages the middle of each narrow item's bounds, and marks the other items.
static Status stage_members(World *world, const IdArray *members, int widest_class, Bins *bins,
                            IdArray *marked) {
    const BinLayout layout = bins->layout; // a copy, which the stores below cannot alias
    BinEntry *next = bins->staged.items + bins->staged.count;
    for (size_t i = 0; i < members->count; i++) {
        ItemId id = members->items[i];
        const Spot *spot = &world->spots[id];
        if (LIKELY(spot->form->width_class <= widest_class))
            *next++ = bins_entry(&layout, spot_middle(spot), id);
        else
            TRY(pairs_mark(world, marked, id));
    }
    bins->staged.count = (size_t)(next - bins->staged.items);
    return STATUS_OK;
}

static Status bin_items(World *world, const NarrowItems *narrow, IdArray *marked, Bins **bins) {
    size_t fewest_bins = narrow->count + narrow->count / 2; // so that few runs outlast a glance
    TRY(bins_begin(world, (BinRequest){narrow->count, fewest_bins, narrow->width, narrow->farthest},
                   bins));
    for (LayerMask left = narrow->layers & world->occupied_layers; left; left &= left - 1)
        TRY(stage_members(world, &world->layers[lowest_bit(left)].members, narrow->widest_class,
                          *bins, marked));
    return bins_sort(*bins);
}

typedef struct Candidates {
    PairSink *sink;
    IdPair pairs[PAIR_BATCH + GLANCE];
} Candidates;

// Most runs are no longer than a glance, and few entries are near. So reading that many whatever
// the length spares a branch that would often mispredict.
ALWAYS_INLINE Status scan_run(Candidates *candidates, size_t *count, const BinEntry *entries,
                              BinEntry entry, BinRun run) {
    do {
        for (size_t step = 0; step < GLANCE; step++) {
            size_t i = run.at + step;
            if (LIKELY(!bins_are_near(entry.place, entries[i].place)) || i >= run.end)
                continue;
            candidates->pairs[(*count)++] = (IdPair){entry.id, entries[i].id};
        }
        if (UNLIKELY(*count >= PAIR_BATCH)) {
            TRY(candidates->sink->take(candidates->sink, candidates->pairs, *count));
            *count = 0;
        }
        run.at += GLANCE;
    } while (UNLIKELY(run.at < run.end));
    return STATUS_OK;
}

// Each entry looks at half of the bins around it, and the other half look at it.
static Status scan_bins(World *world, const Bins *shared_bins, PairSink *sink) {
    const Bins bins = *shared_bins; // a copy, which the stores below cannot alias
    uint32_t row = bins.layout.strides[world->grid.axes[1]], slice = bins.layout.strides[2];
    const uint32_t runs[] = {row - 1, slice - row - 1, slice - 1, slice + row - 1};
    size_t run_count = world->grid.axis_count == 2 ? 1 : COUNT_OF(runs);
    world->stats.cells_visited += bins.entries.count * (2 + 3 * run_count);
    Candidates candidates;
    candidates.sink = sink;
    size_t count = 0;
    for (size_t i = 0; i < bins.entries.count; i++) {
        BinEntry entry = bins.entries.items[i];
        BinRun own = {i + 1, bins_run(&bins, entry.bin, 2).end};
        TRY(scan_run(&candidates, &count, bins.entries.items, entry, own));
        for (size_t r = 0; r < run_count; r++)
            TRY(scan_run(&candidates, &count, bins.entries.items, entry,
                         bins_run(&bins, entry.bin + runs[r], 3)));
    }
    return sink->take(sink, candidates.pairs, count);
}

Status pair_bins_scan(World *world, const NarrowItems *narrow, IdArray *marked, PairSink *sink,
                      bool *is_done) {
    Bins *bins;
    TRY(bin_items(world, narrow, marked, &bins));
    *is_done = bins->crowding <= MOST_CROWDED;
    return *is_done ? scan_bins(world, bins, sink) : STATUS_OK;
}
