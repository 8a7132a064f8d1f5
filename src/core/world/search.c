#include "world/search.h"

// A layer this small is quicker to go through than to keep in a tree.
enum { SCAN_UP_TO = 12 };

static Status catch_up(World *world, int index, TreeKind kind) {
    Layer *layer = &world->layers[index];
    Octree *tree = &layer->trees[kind];
    Forest *forest = &world->forests[kind];
    if (tree->changes_seen == layer->changes)
        return STATUS_OK;
    Allocator *allocator = &world->allocator;
    TRY(forest_reserve(forest, allocator, world->id_limit));
    if (layer_remembers(layer, tree->changes_seen)) {
        for (uint64_t change = tree->changes_seen; change < layer->changes; change++) {
            ItemId id = layer_change(layer, change);
            if (world_has(world, id) && world->spots[id].layer == index)
                TRY(octree_file(forest, tree, allocator, world->spots, id));
        }
    } else {
        for (size_t i = 0; i < layer->members.count; i++)
            TRY(octree_file(forest, tree, allocator, world->spots, layer->members.items[i]));
    }
    tree->changes_seen = layer->changes;
    return STATUS_OK;
}

ALWAYS_INLINE bool reaches(const Search *search, const Aabb *box) {
    return boxes_meet(&search->bounds, box) && (!search->reaches || search->reaches(search, box));
}

ALWAYS_INLINE Status consider(Search *search, TreeKind kind, ItemId id) {
    const Spot *spot = &search->world->spots[id];
    Aabb box = kind == BY_BOUNDS ? spot_bounds(spot) : (Aabb){spot->position, spot->position};
    if (!reaches(search, &box) || search->is_done)
        return STATUS_OK;
    if (!(search->is_cast ? filter_meets(search->filter, spot, id)
                          : filter_admits(search->filter, spot, id)))
        return STATUS_OK;
    return search->visit(search, id);
}

ALWAYS_INLINE Status consider_node(Search *search, const Forest *forest, const Node *node) {
    search->world->stats.cells_visited++;
    const NodeLink *links = forest->links.items;
    for (ItemId id = node->first; id; id = links[id].next)
        PREFETCH(&search->world->spots[id]);
    for (ItemId id = node->first; id; id = links[id].next)
        TRY(consider(search, forest->kind, id));
    return STATUS_OK;
}

// `low_side` has a bit for each child on the low side of the axis.
ALWAYS_INLINE unsigned sides_met(double min, double max, double center, double overhang,
                                 unsigned low_side) {
    return (min <= center + overhang ? low_side : 0) | (max >= center - overhang ? ~low_side : 0);
}

ALWAYS_INLINE unsigned children_met(const Node *node, const Aabb *box) {
    const float *overhang = node->child_overhang.along;
    return node->occupied & sides_met(box->min.x, box->max.x, node->center.x, overhang[0], 0x55) &
           sides_met(box->min.y, box->max.y, node->center.y, overhang[1], 0x33) &
           sides_met(box->min.z, box->max.z, node->center.z, overhang[2], 0x0F);
}

// Moves each bit i to i ^ octant.
ALWAYS_INLINE unsigned mirror(unsigned bits, int octant) {
    bits = octant & 1 ? (bits & 0x55) << 1 | (bits >> 1 & 0x55) : bits;
    bits = octant & 2 ? (bits & 0x33) << 2 | (bits >> 2 & 0x33) : bits;
    return octant & 4 ? (bits & 0x0F) << 4 | bits >> 4 : bits;
}

static Status search_tree(Search *search, const Forest *forest, const Octree *tree) {
    if (tree->outside)
        TRY(consider_node(search, forest, &forest->nodes.items[tree->outside]));
    NodeId stack[8 * OCTREE_MAX_DEPTH];
    stack[0] = tree->root;
    for (int depth = tree->root ? 1 : 0; depth > 0 && !search->is_done;) {
        const Node *node = &forest->nodes.items[stack[--depth]];
        Aabb box = node_bounds(node);
        if (!reaches(search, &box))
            continue;
        TRY(consider_node(search, forest, node));
        int farthest = node_octant(node, search->start) ^ 7;
        unsigned left = mirror(children_met(node, &search->bounds), farthest);
        for (; left; left &= left - 1)
            stack[depth++] = node->children[lowest_bit(left) ^ farthest];
    }
    return STATUS_OK;
}

Status search_run(Search *search, TreeKind kind) {
    World *world = search->world;
    LayerMask left = search->filter->layers & world->occupied_layers;
    for (; left && !search->is_done; left &= left - 1) {
        int index = lowest_bit(left);
        const Layer *layer = &world->layers[index];
        // Without the memory for its tree, a layer is slower to search but gives the same answer.
        if (layer->members.count > SCAN_UP_TO && catch_up(world, index, kind) == STATUS_OK) {
            TRY(search_tree(search, &world->forests[kind], &layer->trees[kind]));
            continue;
        }
        world->stats.cells_visited++;
        for (size_t i = 0; i < layer->members.count; i++)
            TRY(consider(search, kind, layer->members.items[i]));
    }
    return STATUS_OK;
}
