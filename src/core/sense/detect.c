#include "sense/detect.h"

#include "query/batch.h"
#include "sense/detect_binned.h"
#include "sense/observer.h"

enum { OBSERVER_PORTION = 16 };

// Has a detector's tests run at most once an item. It must stay in place.
typedef struct Detection {
    const Detector *detector; // the one given if it has no test, or else `routed`
    Detector routed;
    FilterMemo memos[2];
} Detection;

static void detection_begin(Detection *detection, QueryContext *context, const Detector *detector) {
    detection->detector = detector;
    if (!detector_has_test(detector))
        return;
    detection->routed = *detector;
    detection->detector = &detection->routed;
    thud_filter_memos_begin(context, detection->memos, &detection->routed.targets,
                            &detection->routed.blockers);
}

static Status detection_end(Detection *detection, Status status) {
    if (detection->detector == &detection->routed)
        thud_filter_memos_end(detection->memos);
    return status;
}

Status thud_query_detect(QueryContext *context, ItemId observer, const Detector *detector,
                         Found *target) {
    Detection detection;
    detection_begin(&detection, context, detector);
    Observer looking;
    thud_observer_begin(&looking, context, observer, detection.detector);
    return detection_end(&detection, thud_observer_detect(&looking, target));
}

Status thud_query_detect_all(QueryContext *context, ItemId observer, const Detector *detector,
                             FoundList *list) {
    Detection detection;
    detection_begin(&detection, context, detector);
    Observer looking;
    thud_observer_begin(&looking, context, observer, detection.detector);
    found_begin(context);
    TRY(detection_end(&detection,
                      thud_nearby_select(&looking.nearby, NO_LIMIT, looking.sight_test, &looking)));
    *list = found_list(context);
    return STATUS_OK;
}

typedef struct DetectJob {
    const ItemId *observers;
    const Detector *detector;
    ItemId *targets;
} DetectJob;

static Status detect_each(QueryContext *context, void *data, size_t begin, size_t end) {
    const DetectJob *job = data;
    for (size_t i = begin; i < end; i++) {
        Observer looking;
        thud_observer_begin(&looking, context, job->observers[i], job->detector);
        Found target;
        TRY(thud_observer_detect(&looking, &target));
        job->targets[i] = target.id;
    }
    return STATUS_OK;
}

Status thud_world_detect_many(World *world, const ItemId *observers, size_t count,
                              const Detector *detector, ItemId *targets) {
    if (thud_suits_binned_detection(world, count, detector))
        return thud_detect_binned(world, observers, count, detector, targets);
    Detection detection;
    detection_begin(&detection, &world->context, detector);
    DetectJob job = {observers, detection.detector, targets};
    Batch batch = {detect_each,
                   &job,
                   count,
                   OBSERVER_PORTION,
                   detector_needs(detector),
                   detector_has_test(detector)};
    return detection_end(&detection, thud_batch_run(world, &batch));
}

Status thud_query_can_detect(QueryContext *context, ItemId observer, ItemId target,
                             const Detector *detector, bool *is_detected) {
    const World *world = context->world;
    Vec3 offset = vec3_sub(world->proxies[target].position, world->proxies[observer].position);
    Cone cone = thud_observer_cone(world, observer, detector);
    *is_detected = target != observer &&
                   filter_admits(&detector->targets, &world->proxies[target], target) &&
                   vec3_length(offset) <= detector->range &&
                   (cone_holds(&cone, offset, vec3_length_squared(offset)) ||
                    cone_holds_eye(&cone, offset, world->items[target].eye));
    if (!*is_detected)
        return STATUS_OK;
    Detection detection;
    detection_begin(&detection, context, detector);
    Observer looking;
    thud_observer_begin(&looking, context, observer, detection.detector);
    return detection_end(&detection, thud_nearby_test_candidate(&looking.nearby, looking.sight_test,
                                                                &looking, target, is_detected));
}

typedef struct TeamMember {
    Observer observer;
    size_t known_count; // the list begins with this many targets, sorted and each once
    size_t list_start;
} TeamMember;

// Spares the rays to a target that the team is known to detect.
static Status is_new_and_in_sight(const void *data, ItemId target, bool *is_accepted) {
    const TeamMember *member = data;
    const QueryContext *context = member->observer.nearby.search.context;
    const Found *known = context->found.items + member->list_start;
    size_t low = 0, high = member->known_count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (world_added_before(context->world, known[middle].id, target))
            low = middle + 1;
        else
            high = middle;
    }
    *is_accepted = low == member->known_count || known[low].id != target;
    if (!*is_accepted)
        return STATUS_OK;
    return member->observer.sight_test(&member->observer, target, is_accepted);
}

typedef struct TeamJob {
    const ItemId *observers;
    const Detector *detector;
    size_t known_counts[MAX_THREADS]; // for each thread's list
} TeamJob;

static Status list_team_targets(QueryContext *context, void *data, size_t begin, size_t end) {
    TeamJob *job = data;
    TeamMember member = {.known_count = job->known_counts[context->thread],
                         .list_start = context->found_base};
    for (size_t i = begin; i < end; i++) {
        thud_observer_begin(&member.observer, context, job->observers[i], job->detector);
        size_t first = found_count(context);
        TRY(thud_nearby_select(&member.observer.nearby, NO_LIMIT,
                               member.observer.sight_test ? is_new_and_in_sight : NULL, &member));
        for (size_t at = first; at < found_count(context); at++)
            *found_at(context, at) = found_in_order(context->world, found_at(context, at)->id);
        if (found_count(context) > 2 * member.known_count) {
            TRY(thud_found_sort_unique(context));
            member.known_count = job->known_counts[context->thread] = found_count(context);
        }
    }
    return STATUS_OK;
}

Status thud_world_seen_by(World *world, const ItemId *observers, size_t count,
                          const Detector *detector, FoundList *list) {
    QueryContext *context = &world->context;
    Detection detection;
    detection_begin(&detection, context, detector);
    TeamJob job = {observers, detection.detector, {0}};
    Batch batch = {
        list_team_targets,          &job, count, OBSERVER_PORTION, detector_needs(detector),
        detector_has_test(detector)};
    found_begin(context);
    TRY(detection_end(&detection, thud_batch_collect(world, &batch, SIZE_MAX)));
    TRY(thud_found_sort_unique(context));
    *list = found_list(context);
    return STATUS_OK;
}
