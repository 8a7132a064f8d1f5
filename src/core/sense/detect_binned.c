#include "sense/detect_binned.h"

#include "query/batch.h"
#include "query/bins.h"
#include "query/rays.h"
#include "sense/observer.h"

enum {
    FEWEST_OBSERVERS = 32,
    MOST_TARGETS_EACH = 16, // binning more targets than this an observer would not pay
    MOST_CANDIDATES = 200,  // beyond this many around an observer, the octrees do better
    CROWDED_BIN = 16,       // with more than this to a bin, many may stand on one point
};

// Two squared distances this close may have the same root.
#define NEAR_TIE (1 + 8 * DBL_EPSILON)

bool thud_suits_binned_detection(const World *world, size_t observer_count,
                                 const Detector *detector) {
    return !detector->stops_at_first && !detector_has_test(detector) && detector->range >= 1e-5 &&
           observer_count >= FEWEST_OBSERVERS &&
           thud_world_count_in(world, detector->targets.layers) / MOST_TARGETS_EACH <=
               observer_count;
}

// How far the bins are searched. With no limit to the range, most observers still have a target
// near them, and the others get the full search.
static double binned_range(const World *world, const Detector *detector) {
    if (detector->range <= MAX_COORDINATE)
        return detector->range;
    return clamp(2 * world->indexes.grid.cell_size[0], 1e-5, MAX_COORDINATE);
}

static double farthest_in(const World *world, LayerMask layers) {
    double farthest = 0;
    for (LayerMask left = layers & world->occupied_layers; left; left &= left - 1) {
        const IdArray *members = &world->layers[lowest_bit(left)].members;
        for (size_t i = 0; i < members->count; i++)
            farthest = max_of(farthest, vec3_max_abs(world->proxies[members->items[i]].position));
    }
    return farthest;
}

static bool look_the_same(const World *world, ItemId a, ItemId b) {
    return vec3_equal(world->proxies[a].position, world->proxies[b].position) &&
           world->items[a].eye == world->items[b].eye;
}

// Of targets that were spawned on one point, only the first added can be the nearest; or the
// second, if the first is the observer. Unstages the others.
static Status drop_coincident(QueryContext *context, Bins *bins) {
    const World *world = context->world;
    found_begin(context);
    for (size_t i = 0; i < bins->staged.count; i++) {
        ItemId id = bins->staged.items[i].id;
        // Any key will do that sorts equal targets together, and seldom others among them.
        double key = vec3_dot(world->proxies[id].position, vec3(0.414213, 0.732050, 0.236067));
        TRY(found_add(context, (Found){fabs(key + 0.645751 * world->items[id].eye), id, NO_ITEM}));
    }
    TRY(thud_found_sort(context, 0));
    FoundList sorted = found_list(context);
    bins->staged.count = 0;
    for (size_t i = 0, repeats = 0; i < sorted.count; i++) {
        ItemId id = sorted.entries[i].id;
        repeats = i > 0 && look_the_same(world, id, sorted.entries[i - 1].id) ? repeats + 1 : 1;
        if (repeats <= 2)
            bins->staged.items[bins->staged.count++] =
                bins_entry(&bins->layout, world->proxies[id].position, id);
    }
    return STATUS_OK;
}

static Status bin_targets(QueryContext *context, const Detector *detector, Bins **binned) {
    const World *world = context->world;
    const Filter *filter = &detector->targets;
    size_t most = thud_world_count_in(world, filter->layers);
    BinRequest request = {most, most, binned_range(world, detector),
                          .farthest = farthest_in(world, filter->layers)};
    TRY(thud_bins_begin(context, request, binned));
    Bins *bins = *binned;
    size_t count = 0;
    for (LayerMask left = filter->layers & world->occupied_layers; left; left &= left - 1) {
        const IdArray *members = &world->layers[lowest_bit(left)].members;
        for (size_t i = 0; i < members->count; i++) {
            ItemId id = members->items[i];
            bins->staged.items[count] = bins_entry(&bins->layout, world->proxies[id].position, id);
            count += filter_admits(filter, &world->proxies[id], id);
        }
    }
    bins->staged.count = count;
    TRY(thud_bins_sort(bins));
    if (bins->crowding > CROWDED_BIN) {
        TRY(drop_coincident(context, bins));
        TRY(thud_bins_sort(bins));
    }
    return thud_bins_fetch_positions(bins, world);
}

// The two least squared distances of the targets in an observer's cone.
typedef struct NearestTwo {
    double nearest, second;
    ItemId id;
    bool is_unsure; // it takes the full search to tell
} NearestTwo;

ALWAYS_INLINE void scan_run(NearestTwo *two, const Bins *bins, BinRun run, ItemId observer,
                            Vec3 position, const Cone *cone, const Item *items) {
    for (; run.at < run.end; run.at++) {
        ItemId id = bins->entries.items[run.at].id;
        Vec3 offset = vec3_sub(bins->points.items[run.at], position);
        double squared = vec3_length_squared(offset);
        static const double penalty[2] = {INFINITY, 0}; // spares a branch that would mispredict
        bool is_in_cone = cone_holds(cone, offset, squared);
        if (cone->eye_spread > 0)
            is_in_cone |= cone_holds_eye(cone, offset, items[id].eye);
        squared += penalty[is_in_cone & (id != observer)];
        // GCC would make a branch of a plain choice.
        two->id ^= (two->id ^ id) & (0 - (ItemId)(squared < two->nearest));
        two->second = min_of(two->second, max_of(two->nearest, squared));
        two->nearest = min_of(two->nearest, squared);
    }
}

// The bins that an observer's cone may reach.
typedef struct ConeBins {
    Vec3 position;
    Cone cone;
    BinRun runs[9];
    size_t run_count; // 0 if they are too many or too crowded
} ConeBins;

static void find_runs(QueryContext *context, const Bins *bins, ItemId observer,
                      const Detector *detector, double range, ConeBins *reach) {
    reach->position = context->world->proxies[observer].position;
    reach->cone = thud_observer_cone(context->world, observer, detector);
    reach->run_count = 0;
    Aabb box = thud_cone_bounds(&reach->cone, reach->position, range);
    const BinLayout *layout = &bins->layout;
    uint32_t first = 0, spans[3] = {1, 1, 1};
    for (int axis = 0; axis < 3; axis++) {
        if (!layout->strides[axis])
            continue;
        uint32_t low = bins_coordinate(layout, vec3_axis(box.min, axis));
        spans[axis] = bins_coordinate(layout, vec3_axis(box.max, axis)) - low + 1;
        first += low * layout->strides[axis];
        if (spans[axis] > 3)
            return;
    }
    size_t count = 0, entries = 0;
    for (uint32_t y = 0; y < spans[1]; y++) {
        for (uint32_t z = 0; z < spans[2]; z++) {
            BinRun run =
                bins_run(bins, first + y * layout->strides[1] + z * layout->strides[2], spans[0]);
            PREFETCH(&bins->entries.items[run.at]);
            PREFETCH(&bins->points.items[run.at]);
            PREFETCH(&bins->points.items[run.at + SPARE_ENTRIES / 2]);
            PREFETCH(&bins->points.items[run.end]);
            entries += run.end - run.at;
            reach->runs[count++] = run;
        }
    }
    if (entries > MOST_CANDIDATES)
        return;
    reach->run_count = count;
    context->counters.shapes_tested += entries;
    context->counters.cells_visited += count * spans[0];
}

// Chooses among targets that are about equally near as the full search would.
static void break_tie(const World *world, const Bins *bins, const ConeBins *reach, ItemId observer,
                      NearestTwo *two) {
    Found best = {sqrt(two->nearest), two->id, NO_ITEM};
    for (const BinRun *run = reach->runs; run < reach->runs + reach->run_count; run++) {
        for (size_t at = run->at; at < run->end; at++) {
            NearestTwo one = {INFINITY, INFINITY, NO_ITEM, false};
            scan_run(&one, bins, (BinRun){at, at + 1}, observer, reach->position, &reach->cone,
                     world->items);
            Found found = {sqrt(one.nearest), one.id, NO_ITEM};
            if (found.id && found_precedes(world, &found, &best))
                best = found;
        }
    }
    two->id = best.id;
}

static void find_nearest(QueryContext *context, const Bins *bins, const ItemId *observers,
                         size_t count, const Detector *detector, NearestTwo *nearest) {
    const World *world = context->world;
    ConeBins reaches[RAY_BATCH];
    double range = binned_range(world, detector);
    for (size_t i = 0; i < count; i++)
        find_runs(context, bins, observers[i], detector, range, &reaches[i]);
    for (size_t i = 0; i < count; i++) {
        const ConeBins *reach = &reaches[i];
        NearestTwo two = {INFINITY, INFINITY, NO_ITEM, false};
        for (size_t run = 0; run < reach->run_count; run++)
            scan_run(&two, bins, reach->runs[run], observers[i], reach->position, &reach->cone,
                     world->items);
        two.is_unsure =
            reach->run_count == 0 || (range < detector->range && !(sqrt(two.nearest) <= range));
        if ((two.id != NO_ITEM) & (two.second <= two.nearest * NEAR_TIE))
            break_tie(world, bins, reach, observers[i], &two);
        nearest[i] = two;
        PREFETCH(&world->proxies[two.id]);
        PREFETCH(&world->items[two.id].eye);
    }
}

// The search for one observer, among the targets that sort after `after`.
static Status detect_alone(QueryContext *context, ItemId id, const Detector *detector, Found after,
                           ItemId *target) {
    Observer observer;
    thud_observer_begin(&observer, context, id, detector);
    observer.nearby.after = after;
    Found found;
    TRY(thud_observer_detect(&observer, &found));
    *target = found.id;
    return STATUS_OK;
}

// Of the `count` observers at `places`, keeps those that cannot see that point of their targets,
// and returns their number.
static size_t keep_blocked(QueryContext *context, const ItemId *observers, const ItemId *targets,
                           const Detector *detector, SightPoint point, size_t *places,
                           size_t count) {
    RayBatch batch;
    batch.count = 0;
    for (size_t i = 0; i < count; i++) {
        size_t at = places[i];
        if (thud_sight_line(context->world, observers[at], targets[at], point,
                            &batch.rays[batch.count])) {
            batch.skipped[batch.count][0] = observers[at];
            batch.skipped[batch.count][1] = targets[at];
            places[batch.count++] = at;
        }
    }
    thud_query_ray_batch(context, &batch, &detector->blockers, RAY_SIGHT);
    size_t kept = 0;
    for (size_t ray = 0; ray < batch.count; ray++)
        if (batch.hits[ray].id)
            places[kept++] = places[ray];
    return kept;
}

// The same for the observers that see neither point.
static size_t keep_hidden(QueryContext *context, const ItemId *observers, const ItemId *targets,
                          const Detector *detector, size_t *places, size_t count) {
    count = keep_blocked(context, observers, targets, detector, TARGET_EYE, places, count);
    size_t hidden = 0;
    for (size_t i = 0; i < count; i++) {
        size_t at = places[i];
        if (!has_middle(context->world, targets[at])) {
            places[i] = places[hidden];
            places[hidden++] = at;
        }
    }
    return hidden + keep_blocked(context, observers, targets, detector, TARGET_MIDDLE,
                                 places + hidden, count - hidden);
}

static Status detect_batch(QueryContext *context, const Bins *bins, const ItemId *observers,
                           size_t count, const Detector *detector, ItemId *targets) {
    bool needs_sight = detector->blockers.layers & context->world->occupied_layers;
    NearestTwo nearest[RAY_BATCH];
    size_t places[RAY_BATCH] = {0}, place_count = 0;
    find_nearest(context, bins, observers, count, detector, nearest);
    for (size_t i = 0; i < count; i++) {
        const NearestTwo *two = &nearest[i];
        if (two->is_unsure) {
            TRY(detect_alone(context, observers[i], detector, (Found){0}, &targets[i]));
            continue;
        }
        targets[i] = sqrt(two->nearest) <= detector->range ? two->id : NO_ITEM;
        if (targets[i] && needs_sight)
            places[place_count++] = i;
    }
    place_count = keep_hidden(context, observers, targets, detector, places, place_count);
    for (size_t place = 0; place < place_count; place++) {
        size_t i = places[place];
        // NOLINTNEXTLINE(clang-analyzer-core.CallAndMessage): every place is below `count`
        Found hidden = {sqrt(nearest[i].nearest), targets[i], NO_ITEM};
        targets[i] = NO_ITEM;
        if (sqrt(nearest[i].second) <= detector->range || detector->range > MAX_COORDINATE)
            TRY(detect_alone(context, observers[i], detector, hidden, &targets[i]));
    }
    return STATUS_OK;
}

typedef struct BinnedJob {
    const Bins *bins;
    const ItemId *observers;
    size_t count;
    const Detector *detector;
    ItemId *targets;
} BinnedJob;

static Status detect_range(QueryContext *context, void *data, size_t begin, size_t end) {
    const BinnedJob *job = data;
    const World *world = context->world;
    for (size_t i = end; i < smaller(end + RAY_BATCH, job->count); i++) {
        PREFETCH(&world->proxies[job->observers[i]]);
        PREFETCH(&world->items[job->observers[i]].facing);
        PREFETCH(&world->items[job->observers[i]].eye);
    }
    return detect_batch(context, job->bins, job->observers + begin, end - begin, job->detector,
                        job->targets + begin);
}

Status thud_detect_binned(World *world, const ItemId *observers, size_t count,
                          const Detector *detector, ItemId *targets) {
    Bins *bins;
    TRY(bin_targets(&world->context, detector, &bins));
    BinnedJob job = {bins, observers, count, detector, NULL};
    job.targets = targets;
    return thud_batch_run(
        world, &(Batch){detect_range, &job, count, RAY_BATCH, .needs = detector_needs(detector)});
}
