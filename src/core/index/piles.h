// Items that are alike and in one place crowd a node, however often it is split. There they are
// listed in piles of a likeness each, so that a search need not go through them all:
// - By bounds, a pile is one node in the place of its host. A mover passes over its whole wave.
// - By position, the items of a pile stand on one point. Its tree has their order of adding for x,
//   since that is what decides which of them is the nearest.
#ifndef THUD_INDEX_PILES_H
#define THUD_INDEX_PILES_H

#include "index/forest.h"

// A node lists this many entries itself before it starts a pile.
enum { PILE_FROM = 2 * BLOCK_SIZE };

// Sets the item's Filing to the pile that `host` has or starts for it, if any. A new one is empty.
Status thud_pile_choose(Forest *forest, Allocator *allocator, const ItemProxy *proxies, ItemId id,
                        NodeId host);

bool thud_pile_suits(const Forest *forest, PileId pile, const ItemProxy *proxy);

// For one that has lost its last item.
void thud_pile_free(Forest *forest, PileId pile);

#endif
