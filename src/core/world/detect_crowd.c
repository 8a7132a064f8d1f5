#include "world/detect_crowd.h"

#include "world/bins.h"
#include "world/cast.h"
#include "world/observer.h"

enum {
    FEWEST_OBSERVERS = 32,
    MOST_TARGETS_EACH = 16, // binning more targets than this an observer would not pay
    MOST_CANDIDATES = 200,  // beyond this many around an observer, the octrees do better
};

// Two squared distances this close may have the same root.
#define NEAR_TIE (1 + 8 * DBL_EPSILON)

bool suits_crowd_detection(const World *world, size_t observer_count, const Detector *detector) {
    return !detector->stops_at_first && !detector->targets.test && !detector->blockers.test &&
           detector->range >= 1e-5 && detector->range <= MAX_COORDINATE &&
           observer_count >= FEWEST_OBSERVERS &&
           world_count_in(world, detector->targets.layers) / MOST_TARGETS_EACH <= observer_count;
}

static double farthest_in(const World *world, LayerMask layers) {
    double farthest = 0;
    for (LayerMask left = layers & world->occupied_layers; left; left &= left - 1) {
        const IdArray *members = &world->layers[lowest_bit(left)].members;
        for (size_t i = 0; i < members->count; i++)
            farthest = max_of(farthest, vec3_max_abs(world->spots[members->items[i]].position));
    }
    return farthest;
}

static Status bin_targets(World *world, const Detector *detector, Bins **binned) {
    const Filter *filter = &detector->targets;
    size_t most = world_count_in(world, filter->layers);
    BinRequest request = {most, most, detector->range, farthest_in(world, filter->layers)};
    TRY(bins_begin(world, request, binned));
    Bins *bins = *binned;
    size_t count = 0;
    for (LayerMask left = filter->layers & world->occupied_layers; left; left &= left - 1) {
        const IdArray *members = &world->layers[lowest_bit(left)].members;
        for (size_t i = 0; i < members->count; i++) {
            ItemId id = members->items[i];
            bins->staged.items[count] = bins_entry(&bins->layout, world->spots[id].position, id);
            count += id != filter->ignore;
        }
    }
    bins->staged.count = count;
    TRY(bins_sort(bins));
    return bins_fetch_positions(bins, world);
}

// The two least squared distances of the targets in an observer's cone.
typedef struct Glance {
    double nearest, second;
    ItemId id;
    bool is_unsure; // it takes the full search to tell
} Glance;

ALWAYS_INLINE void glance_at_run(Glance *glance, const Bins *bins, BinRun run, ItemId observer,
                                 Vec3 position, const Cone *cone) {
    for (; run.at < run.end; run.at++) {
        ItemId id = bins->entries.items[run.at].id;
        Vec3 offset = vec3_sub(bins->points.items[run.at], position);
        double squared = vec3_length_squared(offset);
        static const double penalty[2] = {INFINITY, 0}; // spares a branch that would mispredict
        squared += penalty[cone_holds(cone, offset, squared) & (id != observer)];
        glance->id = squared < glance->nearest ? id : glance->id;
        glance->second = min_of(glance->second, max_of(glance->nearest, squared));
        glance->nearest = min_of(glance->nearest, squared);
    }
}

// The bins that an observer's cone may reach.
typedef struct Lookout {
    Vec3 position;
    Cone cone;
    BinRun runs[9];
    size_t run_count; // 0 if they are too many or too crowded
} Lookout;

static void find_runs(World *world, const Bins *bins, ItemId observer, const Detector *detector,
                      Lookout *lookout) {
    lookout->position = world->spots[observer].position;
    lookout->cone = (Cone){world->items[observer].facing, detector->cone_cosine};
    lookout->run_count = 0;
    Aabb box = cone_bounds(&lookout->cone, lookout->position, detector->range);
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
            lookout->runs[count++] = run;
        }
    }
    if (entries > MOST_CANDIDATES)
        return;
    lookout->run_count = count;
    world->stats.shapes_tested += entries;
    world->stats.cells_visited += count * spans[0];
}

static void glance_around(World *world, const Bins *bins, const ItemId *observers, size_t count,
                          const Detector *detector, Glance *glances) {
    Lookout lookouts[RAY_BATCH];
    for (size_t i = 0; i < count; i++)
        find_runs(world, bins, observers[i], detector, &lookouts[i]);
    for (size_t i = 0; i < count; i++) {
        const Lookout *lookout = &lookouts[i];
        Glance glance = {INFINITY, INFINITY, NO_ITEM, false};
        for (size_t run = 0; run < lookout->run_count; run++)
            glance_at_run(&glance, bins, lookout->runs[run], observers[i], lookout->position,
                          &lookout->cone);
        glance.is_unsure = (lookout->run_count == 0) |
                           ((glance.id != NO_ITEM) & (glance.second <= glance.nearest * NEAR_TIE));
        glances[i] = glance;
        PREFETCH(&world->spots[glance.id]);
        PREFETCH(&world->items[glance.id].eye);
    }
}

// The search for one observer, among the targets that sort after `after`.
static Status detect_alone(World *world, ItemId id, const Detector *detector, Found after,
                           ItemId *target) {
    Observer observer = observer_begin(world, id, detector);
    observer.nearby.after = after;
    Found found;
    TRY(observer_detect(&observer, &found));
    *target = found.id;
    return STATUS_OK;
}

static Status detect_batch(World *world, const Bins *bins, const ItemId *observers, size_t count,
                           const Detector *detector, ItemId *targets) {
    bool needs_sight = detector->blockers.layers & world->occupied_layers;
    RayBatch batch;
    Glance glances[RAY_BATCH];
    size_t places[RAY_BATCH];
    batch.count = 0;
    glance_around(world, bins, observers, count, detector, glances);
    for (size_t i = 0; i < count; i++) {
        const Glance *glance = &glances[i];
        if (glance->is_unsure) {
            TRY(detect_alone(world, observers[i], detector, (Found){0}, &targets[i]));
            continue;
        }
        targets[i] = sqrt(glance->nearest) <= detector->range ? glance->id : NO_ITEM;
        if (targets[i] && needs_sight &&
            sight_line(world, observers[i], targets[i], &batch.rays[batch.count])) {
            batch.skipped[batch.count][0] = observers[i];
            batch.skipped[batch.count][1] = targets[i];
            places[batch.count++] = i;
        }
    }
    cast_batch(world, &batch, &detector->blockers, RAY_SIGHT);
    for (size_t ray = 0; ray < batch.count; ray++) {
        if (!batch.hits[ray].id)
            continue;
        // NOLINTNEXTLINE(clang-analyzer-core.uninitialized.Assign): cast_batch keeps `count`
        size_t i = places[ray];
        Found hidden = {sqrt(glances[i].nearest), targets[i], NO_ITEM};
        targets[i] = NO_ITEM;
        if (sqrt(glances[i].second) <= detector->range)
            TRY(detect_alone(world, observers[i], detector, hidden, &targets[i]));
    }
    return STATUS_OK;
}

Status detect_crowd(World *world, const ItemId *observers, size_t count, const Detector *detector,
                    ItemId *targets) {
    Bins *bins;
    TRY(bin_targets(world, detector, &bins));
    for (size_t at = 0; at < count; at += RAY_BATCH) {
        size_t size = smaller(count - at, RAY_BATCH);
        for (size_t i = at + size; i < smaller(at + 2 * size, count); i++) {
            PREFETCH(&world->spots[observers[i]]);
            PREFETCH(&world->items[observers[i]].facing);
            PREFETCH(&world->items[observers[i]].eye);
        }
        TRY(detect_batch(world, bins, observers + at, size, detector, targets + at));
    }
    return STATUS_OK;
}
