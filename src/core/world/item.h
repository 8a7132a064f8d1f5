// What a world keeps for each item, in two records: one that searches read, and the rest.
#ifndef THUD_WORLD_ITEM_H
#define THUD_WORLD_ITEM_H

#include "math/quat.h"
#include "math/ray.h"
#include "math/turn.h"

// Indexes the world's arrays, from 1. A later item may get the id of a removed one.
typedef uint32_t ItemId;
enum { NO_ITEM = 0 };

// Names one item for good. A zeroed handle names none.
typedef struct ItemHandle {
    ItemId id;
    uint32_t generation;
} ItemHandle;

// A bit for each layer.
typedef uint64_t LayerMask;
#define ALL_LAYERS UINT64_MAX

typedef enum ItemFlag {
    ITEM_PRESENT = 1, // added, and not removed
    ITEM_SENSOR = 2,
    ITEM_GROUNDED = 4,   // its Character holds a ground
    ITEM_WALLED = 8,     // its Character holds a wall
    ITEM_SETTLED = 16,   // a mover brought it here: it was not just added or put here
    ITEM_CHARACTER = 32, // walk, slide or follow has moved it
    ITEM_MOVED = 64,     // it has a PendingMovement
} ItemFlag;

// One cache line. It also has the item's place in the grid, which a move must check.
typedef struct ItemProxy {
    Vec3 position;
    struct ShapeInstance *instance;
    uint64_t cell;         // the grid's key of the cell that `position` is in
    uint64_t filed_cell;   // and of the cell that lists it, which is at most `margin` away
    ItemId next, previous; // in that list; `next` also links the free ids
    uint32_t generation;   // the low bits of its order of adding
    uint16_t era;          // and the high bits
    uint8_t layer;
    uint8_t flags;
} ItemProxy;

static inline uint64_t proxy_order(const ItemProxy *proxy) {
    return (uint64_t)proxy->era << 32 | proxy->generation;
}

typedef struct MoverSettings {
    LayerMask blocked_by;
    double step_height;
    double max_slope;
    double min_ground_cosine; // ground is walkable if dot(normal, up) is at least this
    double snap;
    double skin;
    double max_drop;
} MoverSettings;

// Ground at exactly `max_slope` is walkable, although its float32 normal may lean a little more.
static inline double ground_cosine(double max_slope) {
    return thud_sine_cosine(max_slope).cosine - 1e-6;
}

// The options whose defaults are derived, and which the script has given.
typedef enum GivenOption {
    GIVEN_EYE = 1,
    GIVEN_FACING = 2,
    GIVEN_SOLID = 4,
    GIVEN_ROTATION = 8, // when it was added, so that a heightfield is not laid as ground
} GivenOption;

enum { NO_MATERIAL = 0 };

typedef struct Item {
    Quat rotation; // its instance's, unless the shape ignores this turn: see shape_instance.h
    Vec3 facing;   // unit
    double eye;    // in use: see derived.h
    double given_eye;
    Vec3 shape_position; // as added
    LayerMask reports;
    uint32_t member;       // its place among the members of its layer
    uint32_t event_source; // its place among the sources of events, plus 1; or 0
    uint32_t watched_by;   // the first of the watches that have it as their target, or 0
    uint32_t material;     // a number that the caller gave it
    uint32_t pins;         // see world_pin
    ItemId next_to_remove;

    // How far a character or a sensor has gone in one round of events: see trail.h.
    float travel;
    uint32_t travel_round;

    uint8_t given; // GivenOption bits
    bool given_solid;
    bool is_eye_lowered; // a new shape has left `given_eye` above the body
    bool awaits_removal; // see thud_world_remove_later
} Item;

#endif
