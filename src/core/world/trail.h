// The steps that characters have taken since the last update of events, so that it can find the
// sensors that they passed right through. A round lasts from one update to the next.
//
// A body has to go its own width to cross even the thinnest sensor. So a step is kept only when it
// completes half of that, and a character that walks at a usual pace leaves none.
#ifndef THUD_WORLD_TRAIL_H
#define THUD_WORLD_TRAIL_H

#include "base/array.h"
#include "base/status.h"
#include "world/item.h"

// With more steps than this and four for each item, the older half is forgotten.
enum { TRAIL_ALLOWANCE = 1 << 16 };

typedef struct TrailStep {
    ItemHandle item;
    Vec3 from, to;
} TrailStep;

typedef struct Trail {
    ARRAY(TrailStep) steps;
    LayerMask layers;        // each that has held a reporting item, or been reported on
    LayerMask sensor_layers; // each that has held a sensor
    uint32_t round;
} Trail;

// Those in which a step may cross something.
static inline LayerMask trail_sensor_layers(const Trail *trail) {
    return trail->layers & trail->sensor_layers;
}

struct World;

// Makes room for the steps of `count` characters.
Status thud_trail_reserve(struct World *world, size_t count);

// Call it once an item has a new layer, new `reports`, or is made a sensor.
void thud_trail_cover(struct World *world, ItemId id);

// These come before the item's position changes: by a mover's step, and for a sensor in any way.
void thud_trail_note_step(struct World *world, ItemId id, Vec3 to);
void thud_trail_note_drift(struct World *world, ItemId id, Vec3 to);

// A sensor that has just appeared or changed was not there for this round's steps to cross.
void thud_trail_note_arrival(struct World *world, ItemId id);

// How far the item has gone in this round; for a character, since its last kept step.
double thud_trail_travel(const struct World *world, ItemId id);

void thud_trail_end_round(struct World *world);

#endif
