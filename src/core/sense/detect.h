// Enemy detection: range, cone and line of sight.
#ifndef THUD_SENSE_DETECT_H
#define THUD_SENSE_DETECT_H

#include "query/cone.h"
#include "query/queries.h"

typedef struct Detector {
    double range;
    double cone_cosine; // from cone_cosine
    bool stops_at_first;
    uint32_t patience; // how many looks in a row a watcher may miss its target
    Filter targets;
    Filter blockers; // with no layers, sight is not tested
} Detector;

// What to prepare for the query_ functions below. Those that take a World do it themselves, and use
// its threads unless a filter has a `test`.
static inline IndexNeeds detector_needs(const Detector *detector) {
    return (IndexNeeds){detector->blockers.layers, detector->targets.layers};
}

static inline bool detector_has_test(const Detector *detector) {
    return detector->targets.test || detector->blockers.test;
}

// `target->id` is NO_ITEM if there is none.
Status thud_query_detect(QueryContext *context, ItemId observer, const Detector *detector,
                         Found *target);

// Nearest first.
Status thud_query_detect_all(QueryContext *context, ItemId observer, const Detector *detector,
                             FoundList *list);

// What thud_query_detect gives for each observer.
Status thud_world_detect_many(World *world, const ItemId *observers, size_t count,
                              const Detector *detector, ItemId *targets);

// Whether thud_query_detect_all would list `target`.
Status thud_query_can_detect(QueryContext *context, ItemId observer, ItemId target,
                             const Detector *detector, bool *is_detected);

#endif
