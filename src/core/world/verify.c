#include "world/verify.h"

#include "world/characters.h"

static void verify_tree_link(const World *world, ItemId id, TreeKind kind) {
    const Forest *forest = &world->indexes.forests[kind];
    if (!world_has(world, id)) {
        Filing filing = id < forest->filings.count ? forest->filings.items[id] : (Filing){0};
        ASSERT(!filing.slot && !filing.first_piece);
        return;
    }
    const LayerIndex *index = &world->indexes.layers[world->proxies[id].layer];
    ASSERT(!tree_is_current(index, kind) ||
           thud_octree_holds(forest, &index->trees[kind], world->proxies, id));
}

static void verify_grid_link(const World *world, ItemId id) {
    const ItemProxy *proxy = &world->proxies[id];
    const Grid *grid = &world->indexes.grid;
    ASSERT(proxy->cell == cell_key(grid_cell(grid, proxy->position)));
    ASSERT(id == (proxy->previous ? world->proxies[proxy->previous].next
                                  : grid_bucket(grid, proxy->filed_cell)->first));
    ASSERT(!proxy->next ||
           (world_has(world, proxy->next) && world->proxies[proxy->next].previous == id));
    ASSERT(proxy->cell == proxy->filed_cell || grid_bucket(grid, proxy->cell)->strays > 0);
}

static void verify_item(const World *world, ItemId id) {
    const ItemProxy *proxy = &world->proxies[id];
    const Item *item = &world->items[id];
    const Layer *layer = &world->layers[proxy->layer];
    ASSERT(vec3_is_coordinate(proxy->position) && world_order(world, id) <= world->items_added);
    ASSERT(proxy->instance && (!proxy->instance->base || proxy->instance->owner == id));
    ASSERT(quat_equal(item->rotation, proxy->instance->rotation) ||
           thud_instance_ignores_turn(proxy->instance, item->rotation));
    ASSERT(item->member < layer->members.count && layer->members.items[item->member] == id);
    ASSERT(item->eye >= layer->lowest_eye && item->eye <= layer->highest_eye);
    ASSERT(thud_instance_reach(proxy->instance) <= layer->reach);
    ASSERT(proxy->flags & ITEM_CHARACTER || !(proxy->flags & (ITEM_GROUNDED | ITEM_WALLED)));
    verify_grid_link(world, id);
}

static void verify_layers(const World *world) {
    ASSERT(thud_world_count_in(world, ALL_LAYERS) == world->count);
    for (int i = 0; i < MAX_LAYERS; i++) {
        size_t count = world->layers[i].members.count;
        ASSERT((world->occupied_layers >> i & 1) == (count > 0));
        ASSERT((world->indexed_layers >> i & 1) == (count > LARGEST_SCANNED_LAYER));
    }
}

static size_t count_notices(const Characters *characters, uint32_t first) {
    size_t count = 0;
    for (uint32_t at = first; at; at = characters->notices.items[at].next, count++)
        ASSERT(at < characters->notices.count && count < characters->notices.count);
    return count;
}

static void verify_characters(const World *world, size_t character_count, size_t moved_count) {
    const Characters *characters = &world->characters;
    size_t notices = count_notices(characters, characters->free_notice);
    ASSERT(characters->members.count == character_count);
    for (size_t i = 0; i < character_count; i++) {
        ItemId id = characters->members.items[i];
        ASSERT(world_is_character(world, id) && world_character(world, id)->member == i);
        ASSERT(characters->layers >> world->proxies[id].layer & 1);
        ASSERT(aabb_contains(characters->extent, world->proxies[id].instance->extent));
        ASSERT(!(world_mover(world, id)->blocked_by & ~characters->blocked_by));
        notices += count_notices(characters, world_character(world, id)->notices);
    }
    ASSERT(notices + (notices > 0) == characters->notices.count);
    for (ItemId id = characters->first_moved; id; id = characters->records[id].pending.next) {
        ASSERT((world->proxies[id].flags & (ITEM_MOVED | ITEM_CHARACTER)) == ITEM_MOVED);
        ASSERT(moved_count > 0);
        moved_count--;
    }
    ASSERT(moved_count == 0);
}

void thud_world_verify(const World *world) {
    size_t present = 0, unused = 0, characters = 0, moved = 0;
    for (ItemId id = 1; id < world->id_limit; id++) {
        const ItemProxy *proxy = &world->proxies[id];
        if (world_has(world, id))
            verify_item(world, id);
        else
            ASSERT(!proxy->instance && !proxy->flags);
        verify_tree_link(world, id, BY_BOUNDS);
        verify_tree_link(world, id, BY_POSITION);
        present += world_has(world, id);
        unused += !world_has(world, id) && world->items[id].pins == 0;
        characters += world_is_character(world, id);
        moved += (proxy->flags & ITEM_MOVED) != 0;
    }
    ASSERT(present == world->count);
    for (ItemId id = world->free_id; id; id = world->proxies[id].next, unused--)
        ASSERT(unused > 0 && !world_has(world, id) && world->items[id].pins == 0);
    ASSERT(unused == 0);
    verify_layers(world);
    verify_characters(world, characters, moved);
    for (int slot = 0; slot < PART_SLOTS; slot++)
        if (world->parts[slot] && world->parts[slot]->kind->verify)
            world->parts[slot]->kind->verify(world);
}
