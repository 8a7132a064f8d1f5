// Which items a mover takes for characters, asked of one item or of a whole pile of them.
#ifndef THUD_INDEX_LIKENESS_H
#define THUD_INDEX_LIKENESS_H

#include "world/item.h"

// In a wave that has just been spawned, those that have yet to take a step look like the one that
// is taking its first: they are about its size, and are round as it is, or are its twins in its
// place.
bool thud_looks_like(const ItemProxy *newcomer, const ItemProxy *other);

// In a heap, the wave may also have been spawned near a point. So there, its copies that it
// overlaps count too. Those that it only touches may be the tiles of a floor or a wall.
bool thud_may_share_wave(const ItemProxy *newcomer, const ItemProxy *other);

// All characters have the same one, which is zero but for its flag.
typedef struct Likeness {
    bool is_character;
    double size;                  // rounded down to three bits
    const struct ShapeKind *kind; // these two are zero for what is round
    Vec3 position;
} Likeness;

Likeness thud_likeness_of(const ItemProxy *proxy);

static inline bool likeness_equal(const Likeness *a, const Likeness *b) {
    return a->is_character == b->is_character && a->size == b->size && a->kind == b->kind &&
           vec3_equal(a->position, b->position);
}

// True only if thud_looks_like holds for every item that has this likeness.
bool thud_all_look_like(const ItemProxy *newcomer, const Likeness *likeness);

#endif
