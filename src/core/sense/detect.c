#include "sense/detect.h"

#include "query/batch.h"
#include "sense/detect_binned.h"
#include "sense/observer.h"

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
