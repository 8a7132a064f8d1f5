// A body with several characters deep in it is in a heap, as in a wave spawned on one point. It
// meets no character until it is out, so its step costs the same however many they are.
#ifndef THUD_MOVE_HEAP_H
#define THUD_MOVE_HEAP_H

#include "move/body.h"

// So many make a heap.
enum { HEAP = 6 };

// It stops looking when it has found enough.
bool thud_is_in_heap(const Body *body);

#endif
