// Items of one size in one place crowd a node, however often it is split. There they are listed in
// piles of a likeness each, so that a mover can pass over its whole wave at once.
#ifndef THUD_INDEX_PILES_H
#define THUD_INDEX_PILES_H

#include "index/forest.h"

// A node lists this many entries itself before it starts a pile.
enum { PILE_FROM = 2 * BLOCK_SIZE };

// Replaces a host with the node of the pile that it has or starts for the item, if any. A new node
// is taken from the forest's room.
Status thud_pile_choose(Forest *forest, Allocator *allocator, const ItemProxy *proxies, ItemId id,
                        NodeId *node);

// Whether the item belongs in the pile that has this node.
bool thud_pile_suits(const Forest *forest, const Node *node, const ItemProxy *proxy);

// For the node of a pile that has lost its last item.
void thud_pile_free(Forest *forest, NodeId node);

#endif
