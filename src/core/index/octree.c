#include "index/octree.h"

#include <string.h>

#include "base/assert.h"
#include "index/piles.h"

enum { SPLIT_ABOVE = 2 * BLOCK_SIZE, MERGE_UP_TO = BLOCK_SIZE };

// A long, thin item is cut rather than join this many in a node. Each further cut takes twice as
// many, since more pieces cost more to file.
enum { CUT_FROM = 64 };

// Items that reach beyond this are listed outside the root.
#define FARTHEST_BOUND (4 * MAX_COORDINATE)

// Where an entry is, and how big.
typedef struct Key {
    Aabb box;
    Vec3 center;
    double half; // along the grid's axes, so that a tall post is as small as its footprint
} Key;

// An item stays in its node until its centre is this share of its half size outside.
#define DRIFT 0.5

// Rounds up to four bits, so that an item's overhang does not creep up as it moves.
static float coarsen(double overhang) {
    float rounded = (float)(overhang * 1.001);
    uint32_t bits;
    memcpy(&bits, &rounded, sizeof bits);
    bits = (bits | 0xFFFFF) + 1;
    memcpy(&rounded, &bits, sizeof bits);
    return rounded;
}

ALWAYS_INLINE Key key_of_box(Aabb box, double width) {
    bool is_near = max_of(vec3_max_abs(box.min), vec3_max_abs(box.max)) <= FARTHEST_BOUND;
    return (Key){box, aabb_center(box), is_near ? width / 2 : INFINITY};
}

ALWAYS_INLINE Key key_of_item(const Forest *forest, const ItemProxy *proxy) {
    if (forest->kind == BY_POSITION)
        return (Key){{proxy->position, proxy->position}, proxy->position, 0};
    return key_of_box(proxy_bounds(proxy), proxy->instance->width);
}

// A piece with no cuts is the whole item.
static Key key_of_piece(const Forest *forest, const ItemProxy *proxies, Piece piece) {
    const ItemProxy *proxy = &proxies[piece.item];
    // The second case is an item with a new shape, which is about to be filed again.
    if (piece.cuts == 0 || proxy->instance->spine.cuts == 0)
        return key_of_item(forest, proxy);
    Spine spine = spine_moved(&proxy->instance->spine, proxy->position);
    int count = piece_count_after(piece.cuts);
    return key_of_box(spine_piece(&spine, piece.index, count),
                      proxy->instance->width / count + spine.thickness);
}

ALWAYS_INLINE Key key_of(const Forest *forest, const ItemProxy *proxies, EntryId entry) {
    if (entry & PIECE_ENTRY)
        return key_of_piece(forest, proxies, *forest_piece(forest, entry));
    if (forest->kind == BY_BOUNDS || !forest->filings.items[entry].pile)
        return key_of_item(forest, &proxies[entry]);
    Vec3 order = vec3((double)proxy_order(&proxies[entry]), 0, 0);
    return (Key){{order, order}, order, 0};
}

// Of a node that holds the entry.
static Overhang overhang_of(const Forest *forest, const Key *key) {
    if (forest->kind == BY_POSITION)
        return (Overhang){{0}};
    // The second term covers the rounding of the centre.
    double slack = DRIFT * key->half + 1e-15 * vec3_max_abs(key->center);
    Vec3 half = aabb_half_extents(key->box);
    return (Overhang){{coarsen(half.x + slack), coarsen(half.y + slack), coarsen(half.z + slack)}};
}

ALWAYS_INLINE bool is_centered_in(const Node *node, const Key *key, double slack) {
    return aabb_contains(aabb_around(node->center, vec3_splat(node->half + slack)),
                         (Aabb){key->center, key->center});
}

ALWAYS_INLINE void widen(Overhang *overhang, Overhang other) {
    for (int i = 0; i < 3; i++)
        if (other.along[i] > overhang->along[i])
            overhang->along[i] = other.along[i];
}

static Vec3 step_toward(Vec3 from, int octant, double step) {
    return vec3_add(from, vec3(octant & 1 ? step : -step, octant & 2 ? step : -step,
                               octant & 4 ? step : -step));
}

static void adopt(Forest *forest, NodeId parent, int octant, NodeId child) {
    forest_node(forest, parent)->children[octant] = child;
    forest_node(forest, parent)->occupied |= (uint8_t)(1 << octant);
    forest_node(forest, child)->parent = parent;
}

static bool suits_a_child(const Node *node, const Key *key) {
    return node->is_split && key->half <= node->half / 2;
}

// The child of `parent` that is to hold the entry, made if need be.
ALWAYS_INLINE NodeId child_for(Forest *forest, NodeId parent, const Key *key, Overhang overhang) {
    Node *node = forest_node(forest, parent);
    int octant = node_octant(node, key->center);
    if (!node->children[octant]) {
        Node made = {step_toward(node->center, octant, node->half / 2), .half = node->half / 2};
        adopt(forest, parent, octant, thud_forest_add_node(forest, &made));
    }
    widen(&forest_node(forest, node->children[octant])->overhang, overhang);
    widen(&node->child_overhang, overhang);
    return node->children[octant];
}

static void pass_down(Forest *forest, const ItemProxy *proxies, NodeId node_id, EntryId entry) {
    const Node *node = forest_node(forest, node_id);
    Key key = key_of(forest, proxies, entry);
    // An item that has moved out since it was filed is about to be filed again.
    if (!suits_a_child(node, &key) || !is_centered_in(node, &key, DRIFT * key.half))
        return;
    // One that has grown in place stays, as a child must not reach farther out than its parent.
    Overhang overhang = overhang_of(forest, &key);
    for (int i = 0; i < 3; i++)
        if (overhang.along[i] > node->overhang.along[i])
            return;
    thud_forest_unlist(forest, entry);
    thud_forest_list(forest, child_for(forest, node_id, &key, overhang), entry, &key.box);
}

// Below this, the centres of its children would not be exact.
static bool is_smallest(const Node *node) {
    return node->half <= max_of(0x1p-20, vec3_max_abs(node->center) * 0x1p-46);
}

// A child that is still crowded splits at its next insertion.
static void split_if_crowded(Forest *forest, const ItemProxy *proxies, NodeId node_id) {
    Node *node = forest_node(forest, node_id);
    if (node->is_split || node->count <= SPLIT_ABOVE || is_smallest(node))
        return;
    node->is_split = true;
    // From the last entry back, so that a gap is filled with one that has had its turn.
    unsigned count = node_first_count(node);
    for (BlockId id = node->first; id; count = BLOCK_SIZE) {
        const Block *block = &forest->blocks.items[id];
        id = block->next;
        while (count-- > 0)
            pass_down(forest, proxies, node_id, block->entries[count]);
    }
}

static void grow_root(Forest *forest, Octree *tree, const Key *key, Overhang overhang) {
    if (!tree->root) {
        Vec3 center = vec3(floor(key->center.x), floor(key->center.y), floor(key->center.z));
        tree->root = thud_forest_add_node(forest, &(Node){center, .half = 1});
    }
    for (;;) {
        Node *root = forest_node(forest, tree->root);
        if (is_centered_in(root, key, 0) && key->half <= root->half) {
            widen(&root->overhang, overhang);
            return;
        }
        int octant = node_octant(root, key->center);
        Vec3 center = step_toward(root->center, octant, root->half);
        if (root->is_split) {
            Node made = {center, root->half * 2, root->overhang, root->overhang, .is_split = true};
            NodeId parent = thud_forest_add_node(forest, &made);
            adopt(forest, parent, octant ^ 7, tree->root);
            tree->root = parent;
        } else {
            root->center = center;
            root->half *= 2;
        }
    }
}

// Each block is freed before the parent can need one, so this takes no memory.
static void pull_up(Forest *forest, NodeId parent, NodeId child) {
    const Block block = forest->blocks.items[forest_node(forest, child)->first];
    unsigned count = forest_node(forest, child)->count;
    ASSERT(count <= BLOCK_SIZE);
    for (unsigned i = count; i-- > 0;)
        thud_forest_unlist(forest, block.entries[i]);
    for (unsigned i = 0; i < count; i++) {
        Aabb box = block_box(&block, i);
        thud_forest_list(forest, parent, block.entries[i], &box);
    }
    thud_forest_free_node(forest, child);
}

// Pulls the entries of a node's children up into it, if they are few. True if it did.
static bool merge_children(Forest *forest, NodeId node_id) {
    Node *node = forest_node(forest, node_id);
    uint32_t count = node->count;
    for (unsigned left = node->occupied; left; left &= left - 1) {
        const Node *child = forest_node(forest, node->children[lowest_bit(left)]);
        count += child->count;
        if (child->occupied || child->pile || count > MERGE_UP_TO)
            return false;
    }
    for (unsigned left = node->occupied; left; left &= left - 1)
        pull_up(forest, node_id, node->children[lowest_bit(left)]);
    memset(node->children, 0, sizeof node->children);
    node->occupied = 0;
    node->child_overhang = (Overhang){{0}};
    node->is_split = count > MERGE_UP_TO;
    return true;
}

static void prune_upward(Forest *forest, NodeId node_id) {
    for (;;) {
        const Node *node = forest_node(forest, node_id);
        NodeId parent_id = node->parent;
        if (!parent_id || node->occupied || node->pile || node->count > MERGE_UP_TO)
            return;
        if (node->count == 0) {
            Node *parent = forest_node(forest, parent_id);
            int octant = node_octant(parent, node->center);
            parent->children[octant] = 0;
            parent->occupied &= (uint8_t) ~(1 << octant);
            thud_forest_free_node(forest, node_id);
        }
        if (!merge_children(forest, parent_id))
            return;
        node_id = parent_id;
    }
}

// Drops roots that hold no item and at most one child.
static void shrink_root(Forest *forest, Octree *tree) {
    while (tree->root) {
        const Node *root = forest_node(forest, tree->root);
        if (root->count > 0 || root->pile || (root->occupied & (root->occupied - 1)))
            return;
        NodeId child = root->occupied ? root->children[lowest_bit(root->occupied)] : 0;
        thud_forest_free_node(forest, tree->root);
        tree->root = child;
        forest_node(forest, child)->parent = 0;
    }
}

static void remove_entry(Forest *forest, Octree *tree, EntryId entry) {
    NodeId node = forest_block_of(forest, *forest_slot(forest, entry))->node;
    thud_forest_unlist(forest, entry);
    prune_upward(forest, node);
    shrink_root(forest, tree);
}

static void remove_from_pile(Forest *forest, Octree *tree, ItemId id) {
    PileId *link = &forest->filings.items[id].pile;
    Pile *pile = forest_pile(forest, *link);
    Octree own = {.root = pile->root};
    remove_entry(forest, &own, id);
    pile->root = own.root;
    if (!own.root) {
        thud_pile_free(forest, *link);
        prune_upward(forest, pile->host);
        shrink_root(forest, tree);
    }
    *link = 0;
}

void thud_octree_remove(Forest *forest, Octree *tree, ItemId id) {
    if (id >= forest->filings.count)
        return;
    const Filing *filing = &forest->filings.items[id];
    if (filing->pile)
        remove_from_pile(forest, tree, id);
    if (filing->slot)
        remove_entry(forest, tree, id);
    for (; filing->first_piece; tree->piece_count--) {
        remove_entry(forest, tree, PIECE_ENTRY | filing->first_piece);
        thud_forest_free_piece(forest, id);
    }
}

// The node that is to list the entry, made if need be.
ALWAYS_INLINE NodeId node_for(Forest *forest, Octree *tree, const Key *key) {
    if (key->half == INFINITY) {
        if (!tree->outside)
            tree->outside = thud_forest_add_node(forest, &(Node){0});
        return tree->outside;
    }
    Overhang overhang = overhang_of(forest, key);
    grow_root(forest, tree, key, overhang);
    NodeId node = tree->root;
    while (suits_a_child(forest_node(forest, node), key))
        node = child_for(forest, node, key, overhang);
    return node;
}

static bool may_be_piled(const Forest *forest, const Node *node, const ItemProxy *proxy) {
    if (node->count < PILE_FROM && !node->pile)
        return false;
    if (forest->kind == BY_POSITION)
        return is_smallest(node);
    return node->is_split && proxy->instance->shape.kind->family == FAMILY_CONVEX &&
           proxy->instance->spine.cuts == 0;
}

static void list_in_pile(Forest *forest, const ItemProxy *proxies, ItemId id) {
    Pile *pile = forest_pile(forest, forest->filings.items[id].pile);
    Key key = key_of(forest, proxies, id);
    if (forest->kind == BY_POSITION) {
        Octree own = {.root = pile->root};
        NodeId node = node_for(forest, &own, &key);
        pile->root = own.root;
        thud_forest_list(forest, node, id, &key.box);
        split_if_crowded(forest, proxies, node);
        return;
    }
    const Node *host = forest_node(forest, pile->host);
    if (!pile->root)
        pile->root = thud_forest_add_node(forest, &(Node){host->center, .half = host->half});
    widen(&forest_node(forest, pile->root)->overhang, overhang_of(forest, &key));
    thud_forest_list(forest, pile->root, id, &key.box);
}

// It recurses at most MAX_CUTS deep.
static Status insert(Forest *forest, Octree *tree, Allocator *allocator, const ItemProxy *proxies,
                     Piece piece) {
    // Enough to grow the root all the way, and then to make a leaf and split it. An item that joins
    // a pile has grown only that pile's root.
    TRY(thud_forest_reserve(forest, allocator, OCTREE_MAX_DEPTH + 10, 10));
    EntryId entry = piece.item;
    if (piece.cuts > 0) {
        TRY(thud_forest_add_piece(forest, allocator, piece, &entry));
        tree->piece_count++;
    }
    Key key = key_of(forest, proxies, entry);
    NodeId node_id = node_for(forest, tree, &key);
    const Node *node = forest_node(forest, node_id);
    if (may_be_piled(forest, node, &proxies[piece.item]))
        TRY(thud_pile_choose(forest, allocator, proxies, piece.item, node_id));
    if (forest->filings.items[piece.item].pile) {
        list_in_pile(forest, proxies, piece.item);
        return STATUS_OK;
    }
    if (forest->kind == BY_POSITION || piece.cuts >= proxies[piece.item].instance->spine.cuts ||
        !node->is_split || node->count < (uint32_t)CUT_FROM << piece.cuts) {
        thud_forest_list(forest, node_id, entry, &key.box);
        split_if_crowded(forest, proxies, node_id);
        return STATUS_OK;
    }
    if (piece.cuts > 0) {
        thud_forest_free_piece(forest, piece.item);
        tree->piece_count--;
    }
    for (int i = 0; i < PIECES_PER_CUT; i++)
        TRY(insert(forest, tree, allocator, proxies,
                   (Piece){piece.item, .cuts = (uint8_t)(piece.cuts + 1),
                           .index = (uint8_t)(piece.index * PIECES_PER_CUT + i)}));
    return STATUS_OK;
}

// False, with nothing changed, if the entry needs another node.
ALWAYS_INLINE bool update_in_place(Forest *forest, Slot slot, const Key *key) {
    const Node *node = forest_node(forest, forest_block_of(forest, slot)->node);
    bool can_stay = key->half < INFINITY && aabb_contains(node_bounds(node), key->box) &&
                    is_centered_in(node, key, DRIFT * key->half) && !suits_a_child(node, key);
    if (can_stay)
        forest_set_box(forest, slot, key->box);
    return can_stay;
}

static bool update_pieces_in_place(Forest *forest, const ItemProxy *proxies, ItemId id) {
    PieceId piece = forest->filings.items[id].first_piece;
    if (!piece || proxies[id].instance->spine.cuts == 0)
        return false;
    for (; piece; piece = forest->pieces.items[piece].next) {
        Key key = key_of_piece(forest, proxies, forest->pieces.items[piece]);
        if (!update_in_place(forest, forest->pieces.items[piece].slot, &key))
            return false;
    }
    return true;
}

static NEVER_INLINE Status refile(Forest *forest, Octree *tree, Allocator *allocator,
                                  const ItemProxy *proxies, ItemId id) {
    if (update_pieces_in_place(forest, proxies, id))
        return STATUS_OK;
    thud_octree_remove(forest, tree, id);
    Status status = insert(forest, tree, allocator, proxies, (Piece){.item = id});
    if (status != STATUS_OK)
        thud_octree_remove(forest, tree, id);
    return status;
}

Status thud_octree_expect(Forest *forest, Allocator *allocator, size_t count) {
    return thud_forest_reserve(forest, allocator, count / 4, count / 4);
}

Status thud_octree_file(Forest *forest, Octree *tree, Allocator *allocator,
                        const ItemProxy *proxies, ItemId id) {
    Filing filing = forest->filings.items[id];
    if (LIKELY(filing.slot) &&
        (!filing.pile || thud_pile_suits(forest, filing.pile, &proxies[id]))) {
        Key key = key_of(forest, proxies, id);
        if (LIKELY(update_in_place(forest, filing.slot, &key)))
            return STATUS_OK;
    }
    return refile(forest, tree, allocator, proxies, id);
}

static bool holds_entry(const Forest *forest, const Octree *tree, const ItemProxy *proxies,
                        EntryId entry) {
    Slot slot = *forest_slot(forest, entry);
    const Block *block = forest_block_of(forest, slot);
    Aabb box = key_of(forest, proxies, entry).box;
    for (int axis = 0; axis < 3; axis++)
        if (block->min[axis][slot % BLOCK_SIZE] != (float)vec3_axis(box.min, axis) ||
            block->max[axis][slot % BLOCK_SIZE] != (float)vec3_axis(box.max, axis))
            return false;
    return block->entries[slot % BLOCK_SIZE] == entry &&
           (block->node == tree->outside ||
            aabb_contains(node_bounds(forest_node(forest, block->node)), box));
}

bool thud_octree_holds(const Forest *forest, const Octree *tree, const ItemProxy *proxies,
                       ItemId id) {
    Filing filing = id < forest->filings.count ? forest->filings.items[id] : (Filing){0};
    if (filing.pile) {
        const Node *host = forest_node(forest, forest_pile(forest, filing.pile)->host);
        if (!thud_pile_suits(forest, filing.pile, &proxies[id]) ||
            !aabb_contains(node_bounds(host), key_of_item(forest, &proxies[id]).box))
            return false;
    }
    if (filing.slot)
        return !filing.first_piece && holds_entry(forest, tree, proxies, id);
    double share = 0;
    for (PieceId piece = filing.first_piece; piece; piece = forest->pieces.items[piece].next) {
        if (!holds_entry(forest, tree, proxies, PIECE_ENTRY | piece))
            return false;
        share += 1.0 / piece_count_after(forest->pieces.items[piece].cuts);
    }
    return share == 1;
}
