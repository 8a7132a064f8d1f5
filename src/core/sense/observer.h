// One item looking through one detector. The tests of the detector's filters may run twice for an
// item, so route them through FilterMemos first.
#ifndef THUD_SENSE_OBSERVER_H
#define THUD_SENSE_OBSERVER_H

#include "query/nearby.h"
#include "sense/detect.h"

typedef struct Observer {
    Nearby nearby;
    const Detector *detector;
    CandidateTest *sight_test; // with the observer as its data; NULL if nothing can block it
} Observer;

void thud_observer_begin(Observer *observer, QueryContext *context, ItemId id,
                         const Detector *detector);

Cone thud_observer_cone(const World *world, ItemId id, const Detector *detector);

// A target is in sight if a ray from the observer's eye reaches either of these points.
typedef enum SightPoint { TARGET_EYE, TARGET_MIDDLE } SightPoint;

// A target whose eye is at its position has only the first point.
static inline bool has_middle(const World *world, ItemId target) {
    return world->items[target].eye != 0;
}

// The line to that point, less its ends. False if nothing is left of it.
bool thud_sight_line(const World *world, ItemId observer, ItemId target, SightPoint point,
                     Ray *ray);

// The nearest target, or the first if the detector asks for that. It starts a list of its own, and
// uses up the observer.
Status thud_observer_detect(Observer *observer, Found *target);

#endif
