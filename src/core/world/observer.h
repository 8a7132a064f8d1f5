// One item looking through one detector. The tests of the detector's filters may run twice for an
// item, so route them through FilterMemos first.
#ifndef THUD_WORLD_OBSERVER_H
#define THUD_WORLD_OBSERVER_H

#include "world/detect.h"
#include "world/nearby.h"

typedef struct Observer {
    Nearby nearby;
    const Detector *detector;
    Judge *judge; // of sight, with the observer as its context; NULL if nothing can block it
} Observer;

Observer observer_begin(World *world, ItemId id, const Detector *detector);

// The line from eye to eye, less its ends. False if nothing is left of it.
bool sight_line(const World *world, ItemId observer, ItemId target, Ray *ray);

// The nearest target, or the first if the detector asks for that. It starts a list of its own.
Status observer_detect(const Observer *observer, Found *target);

#endif
