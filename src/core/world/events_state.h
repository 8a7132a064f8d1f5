// What a world keeps between calls of events_update.
#ifndef THUD_WORLD_EVENTS_STATE_H
#define THUD_WORLD_EVENTS_STATE_H

#include "world/events.h"

typedef struct Watch {
    const void *identity;
    DetectorSlot slot;
    ItemId target;     // as last reported
    ItemId new_target; // during an update
} Watch;

// An item that reports or watches, or did until lately.
typedef struct Listener {
    ItemHandle item;
    uint64_t order;
    IdArray contacts; // as last reported, in order of adding
    ARRAY(Watch) watches;
    size_t first_new_contact, new_contact_count; // during an update
} Listener;

typedef struct Events {
    Shared shared;
    ARRAY(Listener) listeners; // an item's `listener` is its place here, plus 1
    bool is_out_of_order;

    ARRAY(Event) queue;
    size_t read; // how many at its front

    // For each slot, how many watches and events use it; for a free one, the next free slot.
    ARRAY(uint32_t) slots;
    DetectorSlot free_slot;

    // Watchers look in rounds, in order of adding. An item added during a round waits for the next,
    // or a stream of newcomers could keep the round from ending.
    uint64_t next_turn, round_end;

    IdArray new_contacts;
} Events;

static inline void events_retain_slot(Events *events, DetectorSlot slot) {
    if (slot)
        events->slots.items[slot - 1]++;
}

void events_release_slot(Events *events, DetectorSlot slot, const EventHost *host);

// Drops the listeners that can give no more events.
void events_drop_idle(World *world, const EventHost *host);

// Puts the listeners in order of adding.
void events_sort_listeners(World *world);

#endif
