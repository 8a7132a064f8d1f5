// Gives watchers their turns to look.
#include "query/batch.h"
#include "sense/events_state.h"

enum { LOOK_PORTION = 32, RECENT_DETECTORS = 8, FETCHED_TOGETHER = 32 };

void thud_events_keep_targets(const World *world, const EventSource *source) {
    const Events *events = events_of(world);
    bool is_present = world_resolve(world, source->item);
    for (Watch *watch = first_watch(events, source); watch; watch = next_watch(events, watch)) {
        watch->next = watch->reported;
        if (!is_present || !world_has(world, watch->next.target))
            watch->next.target = NO_ITEM;
    }
}

static Status look(QueryContext *context, ItemId id, const Detector *detector, Tracking *next) {
    bool is_still_seen = false;
    if (next->target) {
        TRY(thud_query_can_detect(context, id, next->target, detector, &is_still_seen));
        if (!is_still_seen && next->misses++ < detector->patience)
            return STATUS_OK;
    }
    if (!is_still_seen) {
        Found found;
        TRY(thud_query_detect(context, id, detector, &found));
        next->target = found.id;
    }
    next->misses = 0;
    if (next->target)
        next->last = (Sighting){world_handle(context->world, next->target),
                                context->world->proxies[next->target].position};
    return STATUS_OK;
}

static Status take_looks(QueryContext *context, void *data, size_t begin, size_t end) {
    const Events *events = data;
    for (size_t i = begin; i < end; i++) {
        Look next = events->looks.items[i];
        TRY(look(context, next.watcher, &events->detectors.items[next.detector].detector,
                 &events->watches.items[next.slot - 1].next));
    }
    return STATUS_OK;
}

// Its place among the last few of `detectors`, or else their count.
static size_t find_detector(const Events *events, const void *identity) {
    size_t count = events->detectors.count;
    for (size_t back = 1; back <= smaller(count, RECENT_DETECTORS); back++)
        if (events->detectors.items[count - back].identity == identity)
            return count - back;
    return count;
}

// Lists the look for the threads, or takes it now if its detector cannot be copied.
static Status schedule_look(World *world, ItemId id, Watch *watch, const EventHost *host) {
    Events *events = events_of(world);
    Look later = {id, slot_of(events, watch), (uint32_t)find_detector(events, watch->identity)};
    if (later.detector == events->detectors.count) {
        const Detector *detector = host->detector(host->context, later.slot, watch->identity);
        if (detector_has_test(detector) || detector->targets.ignored_count ||
            detector->blockers.ignored_count)
            return look(world_prepare(world, detector_needs(detector)), id, detector, &watch->next);
        if (!array_push(&world->allocator, &events->detectors,
                        (KnownDetector){watch->identity, *detector}))
            return STATUS_NO_MEMORY;
    }
    return array_push(&world->allocator, &events->looks, later) ? STATUS_OK : STATUS_NO_MEMORY;
}

static size_t first_place_from(const Events *events, uint64_t order) {
    size_t low = 0, high = events->sources.count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (events->sources.items[middle].order < order)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

// Targets lie anywhere in memory, and fetching several at once overlaps their cache misses.
static void prefetch_watchers(const World *world, size_t begin, size_t count) {
    const Events *events = events_of(world);
    for (size_t i = begin; i < smaller(begin + count, events->sources.count); i++) {
        const EventSource *source = &events->sources.items[i];
        PREFETCH(&world->proxies[source->item.id]);
        PREFETCH(&world->items[source->item.id].facing);
        PREFETCH(&world->items[source->item.id].reports);
        if (source->first_watch)
            PREFETCH(&world->proxies[first_watch(events, source)->reported.target]);
    }
}

// Gives a turn to the watchers whose order is from `first` up to `end`, while the budget lasts.
static Status give_turns(World *world, uint64_t first, uint64_t end, Turns *turns,
                         const EventHost *host) {
    Events *events = events_of(world);
    size_t begin = first_place_from(events, first);
    for (size_t i = begin; i < events->sources.count && turns->budget > 0; i++) {
        EventSource *source = &events->sources.items[i];
        if (source->order >= end)
            break;
        if ((i - begin) % FETCHED_TOGETHER == 0)
            prefetch_watchers(world, i, smaller(turns->budget, FETCHED_TOGETHER));
        if (!source->first_watch || !world_resolve(world, source->item))
            continue;
        events_make_due(events, i);
        source->looked_in = events->updates;
        thud_events_keep_targets(world, source);
        for (Watch *watch = first_watch(events, source); watch; watch = next_watch(events, watch))
            TRY(schedule_look(world, source->item.id, watch, host));
        turns->budget--;
        turns->next = source->order + 1;
    }
    return STATUS_OK;
}

static Status schedule_looks(World *world, Turns *turns, const EventHost *host) {
    Turns old = *turns;
    TRY(give_turns(world, old.next, old.round_end, turns, host));
    if (turns->budget == 0)
        return STATUS_OK;
    // A new round begins, without those that have just looked.
    turns->next = 0;
    turns->round_end = world->items_added + 1;
    TRY(give_turns(world, 0, old.next, turns, host));
    return give_turns(world, old.round_end, turns->round_end, turns, host);
}

Status thud_events_take_turns(World *world, Turns *turns, const EventHost *host) {
    Events *events = events_of(world);
    events->looks.count = events->detectors.count = 0;
    TRY(schedule_looks(world, turns, host));
    Batch batch = {take_looks, events, events->looks.count, .portion = LOOK_PORTION};
    for (size_t i = 0; i < events->detectors.count; i++) {
        IndexNeeds needs = detector_needs(&events->detectors.items[i].detector);
        batch.needs.by_bounds |= needs.by_bounds;
        batch.needs.by_position |= needs.by_position;
    }
    return thud_batch_run(world, &batch);
}
