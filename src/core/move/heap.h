// A body with several characters deep in it is in a heap, as in a wave spawned on one point. So is
// one that has been put among dozens. It meets no character until it is out, so its step costs the
// same however many they are.
#ifndef THUD_MOVE_HEAP_H
#define THUD_MOVE_HEAP_H

#include "move/body.h"

// So many make a heap.
enum { HEAP = 6 };

static inline bool body_may_heap_with(const Body *body, ItemId id) {
    const ItemProxy *proxies = body->world->proxies;
    return proxies[id].flags & ITEM_CHARACTER || (may_be_in_new_wave(body->world, body->id) &&
                                                  may_share_wave(&body->newcomer, &proxies[id]));
}

// It stops looking when it has found enough.
bool thud_is_in_heap(const Body *body);

#endif
