#include "world/detect.h"

#include "world/detect_crowd.h"
#include "world/observer.h"

// A detector whose filters' tests run at most once an item. It must stay in place.
typedef struct Detection {
    Detector detector;
    FilterMemo memos[2];
} Detection;

static void detection_begin(Detection *detection, World *world, const Detector *detector) {
    detection->detector = *detector;
    filter_memos_begin(world, detection->memos, &detection->detector.targets,
                       &detection->detector.blockers);
}

static Status detection_end(Detection *detection, Status status) {
    filter_memos_end(detection->memos);
    return status;
}

Status world_detect(World *world, ItemId observer, const Detector *detector, Found *target) {
    Detection detection;
    detection_begin(&detection, world, detector);
    Observer looking = observer_begin(world, observer, &detection.detector);
    return detection_end(&detection, observer_detect(&looking, target));
}

Status world_detect_all(World *world, ItemId observer, const Detector *detector, FoundList *list) {
    Detection detection;
    detection_begin(&detection, world, detector);
    Observer looking = observer_begin(world, observer, &detection.detector);
    found_begin(world);
    TRY(detection_end(&detection,
                      nearby_select(&looking.nearby, NO_LIMIT, looking.judge, &looking)));
    *list = found_list(world);
    return STATUS_OK;
}

Status world_detect_many(World *world, const ItemId *observers, size_t count,
                         const Detector *detector, ItemId *targets) {
    if (suits_crowd_detection(world, count, detector))
        return detect_crowd(world, observers, count, detector, targets);
    Detection detection;
    detection_begin(&detection, world, detector);
    Status status = STATUS_OK;
    for (size_t i = 0; i < count && status == STATUS_OK; i++) {
        Observer looking = observer_begin(world, observers[i], &detection.detector);
        Found target = {0};
        status = observer_detect(&looking, &target);
        targets[i] = target.id;
    }
    return detection_end(&detection, status);
}

Status world_can_detect(World *world, ItemId observer, ItemId target, const Detector *detector,
                        bool *is_detected) {
    Vec3 offset = vec3_sub(world->spots[target].position, world->spots[observer].position);
    Cone cone = {world->items[observer].facing, detector->cone_cosine};
    *is_detected = target != observer &&
                   filter_admits(&detector->targets, &world->spots[target], target) &&
                   vec3_length(offset) <= detector->range &&
                   cone_holds(&cone, offset, vec3_length_squared(offset));
    if (!*is_detected)
        return STATUS_OK;
    Observer looking = observer_begin(world, observer, detector);
    return nearby_judge(&looking.nearby, looking.judge, &looking, target, is_detected);
}
