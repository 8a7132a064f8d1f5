// Which items a mover takes for characters, asked of one item or of a whole pile of them.
#ifndef THUD_INDEX_LIKENESS_H
#define THUD_INDEX_LIKENESS_H

#include "world/item.h"

// Whether the other is convex, and about as big.
bool thud_is_peer(const ItemProxy *newcomer, const ItemProxy *other);

// In a wave that has just been spawned, those that have yet to take a step look like the one that
// is taking its first: they are about its size, and are round as it is, or are its twins in its
// place.
bool thud_looks_like(const ItemProxy *newcomer, const ItemProxy *other);

// A body that may be among a new wave.
typedef struct Newcomer {
    const ItemProxy *proxy;
    uint64_t fresh_after; // in order of adding: it takes its later peers for characters
} Newcomer;

#define NOTHING_FRESH UINT64_MAX

static inline bool is_fresh_peer(const Newcomer *newcomer, const ItemProxy *other) {
    return proxy_order(other) > newcomer->fresh_after && thud_is_peer(newcomer->proxy, other);
}

static inline bool may_share_wave(const Newcomer *newcomer, const ItemProxy *other) {
    return is_fresh_peer(newcomer, other) || thud_looks_like(newcomer->proxy, other);
}

enum { LIKENESS_FLAGS = ITEM_CHARACTER | ITEM_SENSOR };

// That of a character is zero but for its flags.
typedef struct Likeness {
    uint8_t flags;                // its LIKENESS_FLAGS
    double size;                  // rounded down to three bits
    const struct ShapeKind *kind; // these two are zero for what is round
    Vec3 position;
} Likeness;

Likeness thud_likeness_of(const ItemProxy *proxy);

static inline bool likeness_equal(const Likeness *a, const Likeness *b) {
    return a->flags == b->flags && a->size == b->size && a->kind == b->kind &&
           vec3_equal(a->position, b->position);
}

// True only if thud_looks_like holds for every item that has this likeness.
bool thud_all_look_like(const ItemProxy *newcomer, const Likeness *likeness);

#endif
