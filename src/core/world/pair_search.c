#include "world/pair_search.h"

#include "world/bins.h"
#include "world/search.h"

enum {
    CANDIDATE_BATCH = 64,
    GLANCE = 4,        // how many entries of a run are read at a time
    SEARCH_COST = 16,  // a search of the octrees costs about as much as binning this many items
    MOST_CROWDED = 64, // beyond this many to a bin, the octrees do better
};

_Static_assert((int)GLANCE <= (int)SPARE_ENTRIES, "a glance may pass the last entry");

static bool is_in(LayerMask layers, const Spot *spot) {
    return layers >> spot->layer & 1;
}

static LayerMask partners_of(PairLayers layers, const Spot *spot) {
    return (is_in(layers.first, spot) ? layers.second : 0) |
           (is_in(layers.second, spot) ? layers.first : 0);
}

static bool items_intersect(const World *world, ItemId older, ItemId newer) {
    const Spot *a = &world->spots[older], *b = &world->spots[newer];
    // Spheres, the usual crowd, are built only if they are too near touching to tell.
    if (a->form->shape.kind == &sphere_kind && b->form->shape.kind == &sphere_kind) {
        Vec3 between = vec3_add(vec3_sub(a->position, b->position),
                                vec3_sub(a->form->offset, b->form->offset));
        double reach = a->form->shape.radius + b->form->shape.radius;
        double gap = vec3_length(between) - reach;
        double size = reach + vec3_max_abs(a->position) + vec3_max_abs(b->position);
        if (fabs(gap) > 1e-9 * size + 1e-9 * vec3_max_abs(a->form->offset))
            return gap < 0;
    }
    Shape older_storage, newer_storage;
    return shape_intersects(world_shape(world, older, &older_storage),
                            world_shape(world, newer, &newer_storage));
}

static Status test_pair(World *world, PairLayers layers, ItemId a, ItemId b) {
    bool is_in_order = world_added_before(world, a, b);
    ItemId older = is_in_order ? a : b, newer = a ^ b ^ older;
    world->stats.shapes_tested++;
    if (!items_intersect(world, older, newer))
        return STATUS_OK;
    if (found_count(world) >= MAX_PAIRS)
        return STATUS_TOO_LARGE;
    if (is_in(layers.first, &world->spots[older]) && is_in(layers.second, &world->spots[newer]))
        return found_add(world, found_pair(world, older, newer));
    return found_add(world, found_pair(world, newer, older));
}

Status pairs_mark(World *world, IdArray *ids, ItemId id) {
    if (world->spots[id].flags & SPOT_MARKED)
        return STATUS_OK;
    if (!array_push(&world->allocator, ids, id))
        return STATUS_NO_MEMORY;
    world->spots[id].flags |= SPOT_MARKED;
    return STATUS_OK;
}

void pairs_unmark(World *world, IdArray *ids) {
    for (size_t i = 0; i < ids->count; i++)
        world->spots[ids->items[i]].flags &= (uint8_t)~SPOT_MARKED;
    ids->count = 0;
}

typedef struct PartnerSearch {
    Search search;
    PairLayers layers;
    ItemId subject;
} PartnerSearch;

static Status visit_partner(Search *search, ItemId id) {
    const PartnerSearch *partners = (const PartnerSearch *)search;
    // Two marked items find each other, and only one of them may report it.
    if (search->world->spots[id].flags & SPOT_MARKED && id <= partners->subject)
        return STATUS_OK;
    return test_pair(search->world, partners->layers, partners->subject, id);
}

Status pairs_find_marked(World *world, PairLayers layers, const IdArray *ids) {
    for (size_t i = 0; i < ids->count; i++) {
        ItemId id = ids->items[i];
        if (!world_has(world, id))
            continue;
        Filter filter = filter_of_layers(partners_of(layers, &world->spots[id]));
        PartnerSearch partners = {{world, &filter,
                                   .bounds = aabb_pad(spot_bounds(&world->spots[id])),
                                   .visit = visit_partner},
                                  layers,
                                  id};
        TRY(search_run(&partners.search, BY_BOUNDS));
    }
    return STATUS_OK;
}

static Status mark_layers(World *world, LayerMask layers, IdArray *marked) {
    for (LayerMask left = layers & world->occupied_layers; left; left &= left - 1) {
        const IdArray *members = &world->layers[lowest_bit(left)].members;
        for (size_t i = 0; i < members->count; i++)
            TRY(pairs_mark(world, marked, members->items[i]));
    }
    return STATUS_OK;
}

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

// Stages the middle of each narrow item's bounds, and marks the other items.
static Status stage_members(World *world, const IdArray *members, int widest_class, Bins *bins,
                            IdArray *marked) {
    const BinLayout layout = bins->layout; // a copy, which the stores below cannot alias
    BinEntry *next = bins->staged.items + bins->staged.count;
    for (size_t i = 0; i < members->count; i++) {
        ItemId id = members->items[i];
        const Spot *spot = &world->spots[id];
        if (LIKELY(spot->form->width_class <= widest_class))
            *next++ = bins_entry(&layout, vec3_add(spot->position, spot->form->middle), id);
        else
            TRY(pairs_mark(world, marked, id));
    }
    bins->staged.count = (size_t)(next - bins->staged.items);
    return STATUS_OK;
}

static Status bin_narrow_items(World *world, LayerMask layers, IdArray *marked, Bins **bins) {
    WidthCensus census = {{0}, {0}, 0};
    for (LayerMask left = layers & world->occupied_layers; left; left &= left - 1)
        count_members(world, &world->layers[lowest_bit(left)].members, &census);

    int widest_class = choose_class(&census, world_count_in(world, layers));
    BinRequest request = {.farthest = census.farthest};
    for (int i = 0; i <= widest_class; i++) {
        request.width = max_of(request.width, census.widest[i]);
        request.count += census.counts[i];
    }
    request.fewest_bins = request.count + request.count / 2; // so that few runs outlast a glance
    TRY(bins_begin(world, request, bins));
    for (LayerMask left = layers & world->occupied_layers; left; left &= left - 1)
        TRY(stage_members(world, &world->layers[lowest_bit(left)].members, widest_class, *bins,
                          marked));
    return bins_sort(*bins);
}

// Pairs whose middles are near enough. They wait here, so that their cache misses overlap.
typedef struct Candidates {
    World *world;
    PairLayers layers;
    ItemId ids[CANDIDATE_BATCH + GLANCE][2];
} Candidates;

static Status test_candidates(const Candidates *candidates, size_t count) {
    World *world = candidates->world;
    for (size_t i = 0; i < count; i++) {
        PREFETCH(&world->spots[candidates->ids[i][0]]);
        PREFETCH(&world->spots[candidates->ids[i][1]]);
    }
    for (size_t i = 0; i < count; i++) {
        ItemId a = candidates->ids[i][0], b = candidates->ids[i][1];
        Aabb first = aabb_pad(spot_bounds(&world->spots[a])),
             second = spot_bounds(&world->spots[b]);
        if (is_in(partners_of(candidates->layers, &world->spots[a]), &world->spots[b]) &&
            boxes_meet(&first, &second))
            TRY(test_pair(world, candidates->layers, a, b));
    }
    return STATUS_OK;
}

// Most runs are no longer than a glance, and few entries are near. So reading that many whatever
// the length spares a branch that would often mispredict.
ALWAYS_INLINE Status scan_run(Candidates *candidates, size_t *count, const BinEntry *entries,
                              BinEntry entry, BinRun run) {
    do {
        for (size_t step = 0; step < GLANCE; step++) {
            size_t i = run.at + step;
            if (LIKELY(!bins_are_near(entry.place, entries[i].place)) || i >= run.end)
                continue;
            candidates->ids[*count][0] = entry.id;
            candidates->ids[(*count)++][1] = entries[i].id;
        }
        if (UNLIKELY(*count >= CANDIDATE_BATCH)) {
            TRY(test_candidates(candidates, *count));
            *count = 0;
        }
        run.at += GLANCE;
    } while (UNLIKELY(run.at < run.end));
    return STATUS_OK;
}

// Each entry looks at half of the bins around it, and the other half look at it.
static Status test_bins(World *world, PairLayers layers, const Bins *shared_bins) {
    const Bins bins = *shared_bins; // a copy, which the stores below cannot alias
    uint32_t row = bins.layout.strides[world->grid.axes[1]], slice = bins.layout.strides[2];
    const uint32_t runs[] = {row - 1, slice - row - 1, slice - 1, slice + row - 1};
    size_t run_count = world->grid.axis_count == 2 ? 1 : COUNT_OF(runs);
    world->stats.cells_visited += bins.entries.count * (2 + 3 * run_count);
    Candidates candidates;
    candidates.world = world;
    candidates.layers = layers;
    size_t count = 0;
    for (size_t i = 0; i < bins.entries.count; i++) {
        BinEntry entry = bins.entries.items[i];
        BinRun own = {i + 1, bins_run(&bins, entry.bin, 2).end};
        TRY(scan_run(&candidates, &count, bins.entries.items, entry, own));
        for (size_t r = 0; r < run_count; r++)
            TRY(scan_run(&candidates, &count, bins.entries.items, entry,
                         bins_run(&bins, entry.bin + runs[r], 3)));
    }
    return test_candidates(&candidates, count);
}

Status pairs_find_all(World *world, PairLayers layers, IdArray *marked) {
    size_t first_count = world_count_in(world, layers.first);
    size_t second_count = world_count_in(world, layers.second);
    LayerMask fewer = first_count <= second_count ? layers.first : layers.second;
    LayerMask both = layers.first | layers.second;
    Bins *bins = NULL;
    if (world_count_in(world, fewer) * SEARCH_COST > world_count_in(world, both))
        TRY(bin_narrow_items(world, both, marked, &bins));
    if (bins && bins->crowding <= MOST_CROWDED)
        TRY(test_bins(world, layers, bins));
    else
        TRY(mark_layers(world, fewer, marked));
    return pairs_find_marked(world, layers, marked);
}
