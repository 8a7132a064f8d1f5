// Finds the items that stand near each other, by sorting them into bins as wide as they are.
#ifndef THUD_WORLD_PAIR_BINS_H
#define THUD_WORLD_PAIR_BINS_H

#include "world/pair_marks.h"

enum {
    SEARCH_COST = 16, // a search of the octrees costs about as much as binning this many items
    PAIR_BATCH = 64, // pairs are passed on about this many at a time, so their cache misses overlap
};

typedef struct IdPair {
    ItemId a, b;
} IdPair;

typedef struct PairSink {
    Status (*take)(struct PairSink *sink, const IdPair *pairs, size_t count);
} PairSink;

// The members of some layers, less the few that are much wider than the rest.
typedef struct NarrowItems {
    LayerMask layers;
    int widest_class;
    size_t count;
    double width;    // of the widest
    double farthest; // no coordinate of a middle is larger
} NarrowItems;

NarrowItems narrow_items(const World *world, LayerMask layers);

ALWAYS_INLINE Vec3 spot_middle(const Spot *spot) {
    return vec3_add(spot->position, spot->form->middle);
}

// Marks the members that are not narrow. Then, unless the narrow ones are too crowded, it gives the
// sink each pair of them whose middles are within the width on the grid's axes, and a few others.
Status pair_bins_scan(World *world, const NarrowItems *narrow, IdArray *marked, PairSink *sink,
                      bool *is_done);

#endif
