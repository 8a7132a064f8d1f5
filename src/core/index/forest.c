#include "index/forest.h"

#include "base/assert.h"

// So that a Slot fits its type, and a PieceId stays below PIECE_ENTRY.
enum { MAX_BLOCKS = 1 << 27 };

Status thud_forest_cover(Forest *forest, Allocator *allocator, size_t id_limit) {
    if (!array_reserve(allocator, &forest->filings, id_limit))
        return STATUS_NO_MEMORY;
    while (forest->filings.count < id_limit)
        forest->filings.items[forest->filings.count++] = (Filing){0};
    return STATUS_OK;
}

Status thud_forest_reserve(Forest *forest, Allocator *allocator, size_t nodes, size_t blocks) {
    if (forest->blocks.count + blocks >= MAX_BLOCKS ||
        !array_reserve(allocator, &forest->nodes, forest->nodes.count + nodes + 1) ||
        !array_reserve(allocator, &forest->blocks, forest->blocks.count + blocks + 1))
        return STATUS_NO_MEMORY;
    if (forest->nodes.count == 0) {
        forest->nodes.items[forest->nodes.count++] = (Node){0};
        forest->blocks.items[forest->blocks.count++] = (Block){0};
    }
    return STATUS_OK;
}

NodeId thud_forest_add_node(Forest *forest, const Node *node) {
    NodeId id = forest->free_node;
    if (id)
        forest->free_node = forest_node(forest, id)->parent;
    else
        id = (NodeId)forest->nodes.count++;
    ASSERT(forest->nodes.count <= forest->nodes.capacity);
    *forest_node(forest, id) = *node;
    return id;
}

void thud_forest_free_node(Forest *forest, NodeId id) {
    forest_node(forest, id)->parent = forest->free_node;
    forest->free_node = id;
}

static BlockId take_block(Forest *forest) {
    BlockId id = forest->free_block;
    if (id) {
        forest->free_block = forest->blocks.items[id].next;
        return id;
    }
    ASSERT(forest->blocks.count < forest->blocks.capacity);
    forest->blocks.items[forest->blocks.count] = forest->blocks.items[0]; // all zeros
    return (BlockId)forest->blocks.count++;
}

static void fill_slot(Forest *forest, Slot slot, EntryId entry, Aabb box) {
    forest_block_of(forest, slot)->entries[slot % BLOCK_SIZE] = entry;
    forest_set_box(forest, slot, box);
    *forest_slot(forest, entry) = slot;
}

void thud_forest_list(Forest *forest, NodeId node_id, EntryId entry, const Aabb *box) {
    Node *node = forest_node(forest, node_id);
    unsigned place = node->count++ % BLOCK_SIZE;
    if (place == 0) {
        BlockId block = take_block(forest);
        forest->blocks.items[block].next = node->first;
        forest->blocks.items[block].node = node_id;
        node->first = block;
    }
    fill_slot(forest, node->first * BLOCK_SIZE + place, entry, *box);
}

void thud_forest_unlist(Forest *forest, EntryId entry) {
    Slot slot = *forest_slot(forest, entry);
    Node *node = forest_node(forest, forest_block_of(forest, slot)->node);
    BlockId first_id = node->first;
    Block *first = &forest->blocks.items[first_id];
    unsigned last = --node->count % BLOCK_SIZE;
    fill_slot(forest, slot, first->entries[last], block_box(first, last));
    *forest_slot(forest, entry) = 0;
    if (last == 0) {
        node->first = first->next;
        first->next = forest->free_block;
        forest->free_block = first_id;
    }
}

Status thud_forest_add_piece(Forest *forest, Allocator *allocator, Piece piece, EntryId *entry) {
    PieceId id = forest->free_piece;
    if (id) {
        forest->free_piece = forest->pieces.items[id].next;
    } else {
        id = forest->pieces.count ? (PieceId)forest->pieces.count : 1;
        if (!array_reserve(allocator, &forest->pieces, (size_t)id + 1))
            return STATUS_NO_MEMORY;
        forest->pieces.count = (size_t)id + 1;
    }
    piece.next = forest->filings.items[piece.item].first_piece;
    forest->pieces.items[id] = piece;
    forest->filings.items[piece.item].first_piece = id;
    *entry = PIECE_ENTRY | id;
    return STATUS_OK;
}

void thud_forest_free_piece(Forest *forest, ItemId id) {
    PieceId piece = forest->filings.items[id].first_piece;
    forest->filings.items[id].first_piece = forest->pieces.items[piece].next;
    forest->pieces.items[piece].next = forest->free_piece;
    forest->free_piece = piece;
}

void thud_forest_free(Forest *forest, Allocator *allocator) {
    array_free(allocator, &forest->nodes);
    array_free(allocator, &forest->blocks);
    array_free(allocator, &forest->pieces);
    array_free(allocator, &forest->piles);
    array_free(allocator, &forest->filings);
}
