// Puts Assimp's nodes into the rig, parents first, and finds them by name.
#include <stdlib.h>

#include "assimp/convert.h"

// Depth first. On the stack, `index` is the node's parent.
static Status add_tree(Converter *converter, NodeArray *stack) {
    Allocator *allocator = converter->scene.source->allocator;
    if (!array_push(allocator, stack, (NamedNode){converter->from->mRootNode, .index = RIG_NONE}))
        return STATUS_NO_MEMORY;
    while (stack->count > 0) {
        NamedNode next = stack->items[--stack->count];
        const struct aiNode *node = next.node;
        uint32_t index = (uint32_t)converter->nodes.count;
        RigNode added = {next.index, placement_identity(), affine_of(&node->mTransformation)};
        TRY(scene_add_node(&converter->scene, added, bytes_of_string(&node->mName)));
        if (!array_push(allocator, &converter->nodes, (NamedNode){node, .index = index}))
            return STATUS_NO_MEMORY;
        for (unsigned i = node->mNumChildren; i-- > 0;)
            if (!array_push(allocator, stack, (NamedNode){node->mChildren[i], .index = index}))
                return STATUS_NO_MEMORY;
    }
    return STATUS_OK;
}

// Of nodes that share a name, one that holds no mesh is the likelier bone, and comes first.
static int compare_nodes(const void *first, const void *second) {
    const NamedNode *a = first, *b = second;
    int order = strcmp(a->node->mName.data, b->node->mName.data);
    if (order == 0)
        order = (a->node->mNumMeshes > 0) - (b->node->mNumMeshes > 0);
    return order ? order : (a->index > b->index) - (a->index < b->index);
}

Status converter_add_nodes(Converter *converter) {
    Allocator *allocator = converter->scene.source->allocator;
    NodeArray stack = {0};
    Status status = add_tree(converter, &stack);
    array_free(allocator, &stack);
    TRY(status);
    size_t count = converter->nodes.count;
    converter->by_name =
        memory_duplicate(allocator, converter->nodes.items, count, sizeof(NamedNode));
    if (!converter->by_name)
        return STATUS_NO_MEMORY;
    qsort(converter->by_name, count, sizeof(NamedNode), compare_nodes);
    return STATUS_OK;
}

uint32_t converter_find_node(const Converter *converter, const struct aiString *name) {
    const NamedNode *nodes = converter->by_name;
    size_t low = 0, count = converter->nodes.count;
    for (size_t high = count; low < high;) {
        size_t middle = (low + high) / 2;
        if (strcmp(nodes[middle].node->mName.data, name->data) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    bool is_found = low < count && strcmp(nodes[low].node->mName.data, name->data) == 0;
    return is_found ? nodes[low].index : RIG_NONE;
}

// The geometric inverses come below the node that they belong to, and above its children.
bool converter_is_pivot(const Converter *converter, uint32_t index) {
    const struct aiNode *node = converter->nodes.items[index].node;
    const char *role = strstr(node->mName.data, "$AssimpFbx$");
    return role && node->mNumChildren == 1 &&
           !(strstr(role, "Geometric") && strstr(role, "Inverse"));
}

uint32_t converter_mark_bone(Converter *converter, uint32_t node) {
    while (converter_is_pivot(converter, node))
        node++;
    converter->scene.nodes.items[node].is_bone = true;
    return node;
}
