#include "index/piles.h"

// Beyond this many, finding a host's pile would be slow.
enum { MOST_PILES = 12 };

static Likeness likeness_in(const Forest *forest, const ItemProxy *proxy) {
    return forest->kind == BY_BOUNDS ? thud_likeness_of(proxy)
                                     : (Likeness){.position = proxy->position};
}

static Status take_pile(Forest *forest, Allocator *allocator, PileId *id) {
    *id = forest->free_pile;
    if (*id) {
        forest->free_pile = forest_pile(forest, *id)->next;
        return STATUS_OK;
    }
    *id = forest->piles.count ? (PileId)forest->piles.count : 1;
    if (!array_reserve(allocator, &forest->piles, (size_t)*id + 1))
        return STATUS_NO_MEMORY;
    forest->piles.count = (size_t)*id + 1;
    return STATUS_OK;
}

// Crates that lie anyhow have a likeness each, and would gain nothing from piles.
static bool has_lately_listed(const Forest *forest, const Node *host, const ItemProxy *proxies,
                              const Likeness *likeness) {
    const EntryId *entries = forest->blocks.items[host->first].entries;
    for (unsigned i = 0; host->count > 0 && i < node_first_count(host); i++) {
        if (entries[i] & PIECE_ENTRY)
            continue;
        Likeness other = likeness_in(forest, &proxies[entries[i]]);
        if (likeness_equal(&other, likeness))
            return true;
    }
    return false;
}

Status thud_pile_choose(Forest *forest, Allocator *allocator, const ItemProxy *proxies, ItemId id,
                        NodeId host) {
    Likeness likeness = likeness_in(forest, &proxies[id]);
    Node *node = forest_node(forest, host);
    PileId pile = node->pile;
    int count = 0;
    for (; pile && !likeness_equal(&forest_pile(forest, pile)->likeness, &likeness); count++)
        pile = forest_pile(forest, pile)->next;
    if (!pile && (likeness.flags & ITEM_CHARACTER ||
                  (count < MOST_PILES && has_lately_listed(forest, node, proxies, &likeness)))) {
        TRY(take_pile(forest, allocator, &pile));
        *forest_pile(forest, pile) = (Pile){likeness, host, .next = node->pile};
        node->pile = pile;
    }
    forest->filings.items[id].pile = pile;
    return STATUS_OK;
}

bool thud_pile_suits(const Forest *forest, PileId pile, const ItemProxy *proxy) {
    Likeness likeness = likeness_in(forest, proxy);
    return likeness_equal(&forest_pile(forest, pile)->likeness, &likeness);
}

void thud_pile_free(Forest *forest, PileId pile) {
    PileId *link = &forest_node(forest, forest_pile(forest, pile)->host)->pile;
    while (*link != pile)
        link = &forest_pile(forest, *link)->next;
    *link = forest_pile(forest, pile)->next;
    forest_pile(forest, pile)->next = forest->free_pile;
    forest->free_pile = pile;
}
