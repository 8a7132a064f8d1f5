// The storage of the octrees: their nodes, and the entries that each node lists.
#ifndef THUD_INDEX_FOREST_H
#define THUD_INDEX_FOREST_H

#include "base/array.h"
#include "base/compiler.h"
#include "base/status.h"
#include "index/likeness.h"
#include "math/aabb.h"
#include "world/item.h"

// In these, 0 is none. An entry is an ItemId, or else PIECE_ENTRY plus a PieceId.
typedef uint32_t NodeId, BlockId, PieceId, PileId, EntryId;
#define PIECE_ENTRY ((EntryId)1 << 31)

// How far entries may reach outside a node, along x, y and z.
typedef struct Overhang {
    float along[3];
} Overhang;

typedef struct Node {
    Vec3 center;
    double half;             // a power of two
    Overhang overhang;       // of the entries at or below it
    Overhang child_overhang; // the greatest of its children's
    NodeId children[8];
    NodeId parent; // also links the free nodes
    BlockId first; // the only one of its blocks that may not be full
    uint32_t count;
    PileId pile;      // the first that it hosts
    uint8_t occupied; // a bit for each child
    bool is_split;
} Node;

// See piles.h.
typedef struct Pile {
    Likeness likeness;
    NodeId host;
    NodeId root; // of a tree of its own
    PileId next; // of the same host; also links the free piles
} Pile;

enum { BLOCK_SIZE = 8 };

// Some entries of a node with their boxes, which a search can test all at once. Rounding to float
// keeps the order of two numbers or makes them equal, so boxes that meet still do.
typedef struct Block {
    float min[3][BLOCK_SIZE], max[3][BLOCK_SIZE];
    EntryId entries[BLOCK_SIZE];
    BlockId next; // also links the free blocks
    NodeId node;
} Block;

// Where an entry is listed: its BlockId times BLOCK_SIZE, plus its place in the block. 0 is none.
typedef uint32_t Slot;

// A part of an item's spine, which has been cut `cuts` times.
typedef struct Piece {
    ItemId item;
    Slot slot;
    PieceId next; // of the same item; also links the free pieces
    uint8_t cuts, index;
} Piece;

// An item is listed whole or in pieces, and never both.
typedef struct Filing {
    Slot slot;
    PieceId first_piece;
    PileId pile; // that `slot` is in
} Filing;

// What a tree goes by.
typedef enum TreeKind { BY_BOUNDS, BY_POSITION, TREE_KINDS } TreeKind;

// For all the trees of one kind. An item is in at most one of them.
typedef struct Forest {
    TreeKind kind;
    ARRAY(Node) nodes;
    ARRAY(Block) blocks;
    ARRAY(Piece) pieces;
    ARRAY(Pile) piles;
    ARRAY(Filing) filings; // by ItemId
    NodeId free_node;
    BlockId free_block;
    PieceId free_piece;
    PileId free_pile;
} Forest;

ALWAYS_INLINE Node *forest_node(const Forest *forest, NodeId id) {
    return &forest->nodes.items[id];
}

ALWAYS_INLINE Block *forest_block_of(const Forest *forest, Slot slot) {
    return &forest->blocks.items[slot / BLOCK_SIZE];
}

ALWAYS_INLINE Piece *forest_piece(const Forest *forest, EntryId entry) {
    return &forest->pieces.items[entry & ~PIECE_ENTRY];
}

ALWAYS_INLINE Pile *forest_pile(const Forest *forest, PileId id) {
    return &forest->piles.items[id];
}

ALWAYS_INLINE Slot *forest_slot(const Forest *forest, EntryId entry) {
    return entry & PIECE_ENTRY ? &forest_piece(forest, entry)->slot
                               : &forest->filings.items[entry].slot;
}

ALWAYS_INLINE bool forest_lists(const Forest *forest, ItemId id) {
    return forest->filings.items[id].slot || forest->filings.items[id].first_piece;
}

// How many entries are in the first block of a node that has any.
ALWAYS_INLINE unsigned node_first_count(const Node *node) {
    return (node->count - 1) % BLOCK_SIZE + 1;
}

ALWAYS_INLINE void forest_set_box(Forest *forest, Slot slot, Aabb box) {
    Block *block = forest_block_of(forest, slot);
    for (int axis = 0; axis < 3; axis++) {
        block->min[axis][slot % BLOCK_SIZE] = (float)vec3_axis(box.min, axis);
        block->max[axis][slot % BLOCK_SIZE] = (float)vec3_axis(box.max, axis);
    }
}

// As it was rounded.
ALWAYS_INLINE Aabb block_box(const Block *block, unsigned i) {
    return (Aabb){vec3(block->min[0][i], block->min[1][i], block->min[2][i]),
                  vec3(block->max[0][i], block->max[1][i], block->max[2][i])};
}

// Makes room for the ids below `id_limit`.
Status thud_forest_cover(Forest *forest, Allocator *allocator, size_t id_limit);

// Makes room for this many more nodes and blocks. The functions below take from that room.
Status thud_forest_reserve(Forest *forest, Allocator *allocator, size_t nodes, size_t blocks);

NodeId thud_forest_add_node(Forest *forest, const Node *node);
void thud_forest_free_node(Forest *forest, NodeId id);

// The first may take a block. The second moves the node's last entry into the gap.
void thud_forest_list(Forest *forest, NodeId node_id, EntryId entry, const Aabb *box);
void thud_forest_unlist(Forest *forest, EntryId entry);

// Gives the item another piece, which is not yet listed.
Status thud_forest_add_piece(Forest *forest, Allocator *allocator, Piece piece, EntryId *entry);
// For the item's first piece, which is no longer listed.
void thud_forest_free_piece(Forest *forest, ItemId id);

void thud_forest_free(Forest *forest, Allocator *allocator);

#endif
