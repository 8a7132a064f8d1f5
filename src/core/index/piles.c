#include "index/piles.h"

// Beyond this many, finding a host's pile would be slow.
enum { MOST_PILES = 12 };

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
        Likeness other = thud_likeness_of(&proxies[entries[i]]);
        if (likeness_equal(&other, likeness))
            return true;
    }
    return false;
}

Status thud_pile_choose(Forest *forest, Allocator *allocator, const ItemProxy *proxies, ItemId id,
                        NodeId *node) {
    Likeness likeness = thud_likeness_of(&proxies[id]);
    Node *host = forest_node(forest, *node);
    int count = 0;
    for (PileId at = host->pile; at; at = forest_pile(forest, at)->next, count++) {
        if (likeness_equal(&forest_pile(forest, at)->likeness, &likeness)) {
            *node = forest_pile(forest, at)->node;
            return STATUS_OK;
        }
    }
    if (!likeness.is_character &&
        (count >= MOST_PILES || !has_lately_listed(forest, host, proxies, &likeness)))
        return STATUS_OK;
    PileId pile;
    TRY(take_pile(forest, allocator, &pile));
    *node = thud_forest_add_node(
        forest, &(Node){host->center, host->half, .parent = *node, .pile = pile, .is_pile = true});
    *forest_pile(forest, pile) = (Pile){likeness, *node, host->pile};
    host->pile = pile;
    return STATUS_OK;
}

bool thud_pile_suits(const Forest *forest, const Node *node, const ItemProxy *proxy) {
    Likeness likeness = thud_likeness_of(proxy);
    return likeness_equal(&forest_pile(forest, node->pile)->likeness, &likeness);
}

void thud_pile_free(Forest *forest, NodeId node) {
    PileId id = forest_node(forest, node)->pile;
    PileId *link = &forest_node(forest, forest_node(forest, node)->parent)->pile;
    while (*link != id)
        link = &forest_pile(forest, *link)->next;
    *link = forest_pile(forest, id)->next;
    forest_pile(forest, id)->next = forest->free_pile;
    forest->free_pile = id;
    thud_forest_free_node(forest, node);
}
