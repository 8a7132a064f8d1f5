// The pairs of narrow items that could meet before one of them strays from where it stood. While
// none has strayed, a search for pairs tests only these, and sorts nothing. This is the neighbour
// list of Verlet (1967).
#ifndef THUD_WORLD_SHORTLIST_H
#define THUD_WORLD_SHORTLIST_H

#include "world/pair_bins.h"

typedef struct Anchor {
    Vec3 middle;
    ItemId id;
} Anchor;

// Zero it before use.
typedef struct Shortlist {
    NarrowItems narrow;
    size_t member_count;
    ARRAY(Anchor) anchors; // for each narrow item, in the order of the layers' members
    ARRAY(IdPair) pairs;
    uint64_t uses;  // of these pairs; 0 if there are none to trust
    unsigned rest;  // how many searches will do without a list before the next is made
    unsigned pause; // the last rest; it grows while lists do not pay
} Shortlist;

// Starts afresh. The next search makes no list, because it may be the only one.
void shortlist_reset(Shortlist *list);

void shortlist_free(Shortlist *list, Allocator *allocator);

// Checks the list, or makes a new one if that is likely to pay. `marked` is empty; if the list is
// ready, it then holds the members that are not narrow.
Status shortlist_update(Shortlist *list, World *world, LayerMask layers, IdArray *marked,
                        bool *is_ready);

// For a list that is ready: gives the sink each pair of narrow items that may intersect now.
Status shortlist_scan(const Shortlist *list, const World *world, PairSink *sink);

#endif
