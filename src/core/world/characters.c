#include "world/characters.h"

Status thud_characters_prepare(World *world, size_t count, ItemId stepping) {
    Characters *characters = &world->characters;
    if (!characters->records)
        characters->records = thud_memory_allocate(&world->allocator, world->id_capacity,
                                                   sizeof *characters->records);
    size_t most = smaller(characters->members.count + count, world->count);
    if (!characters->records || !array_reserve(&world->allocator, &characters->members, most))
        return STATUS_NO_MEMORY;
    TRY(thud_trail_reserve(world, count));
    return characters->first_moved ? thud_notices_deliver(world, stepping) : STATUS_OK;
}

static void cover_settings(World *world, ItemId id) {
    Characters *characters = &world->characters;
    characters->layers |= (LayerMask)1 << world->proxies[id].layer;
    characters->blocked_by |= world_mover(world, id)->blocked_by;
    characters->reach = max_of(characters->reach, 2 * world_mover(world, id)->skin);
    world_cover_extent(world, id);
    Character *character = world_edit_character(world, id);
    character->clearing.radius = -1;
    character->layer = world->proxies[id].layer;
    characters->counts[character->layer]++;
}

void thud_character_enlist(World *world, ItemId id) {
    Characters *characters = &world->characters;
    world->proxies[id].flags |= ITEM_CHARACTER;
    *world_edit_character(world, id) = (Character){.member = (uint32_t)characters->members.count};
    characters->members.items[characters->members.count++] = id;
    // It is filed anew, since a crowded node keeps its characters in a pile.
    thud_indexes_leave_layer(&world->indexes, world->proxies[id].layer, id);
    cover_settings(world, id);
}

void thud_characters_after_configure(World *world, ItemId id, bool is_replaced) {
    if (world_is_character(world, id)) {
        world->characters.counts[world_character(world, id)->layer]--;
        cover_settings(world, id);
    } else {
        thud_notices_after_configure(world, id, is_replaced);
    }
}

void thud_characters_before_remove(World *world, ItemId id) {
    if (world->proxies[id].flags & ITEM_MOVED)
        thud_notices_unlist(world, id);
    if (!world_is_character(world, id))
        return;
    thud_character_clear_notices(world, id);
    Characters *characters = &world->characters;
    characters->counts[world_character(world, id)->layer]--;
    uint32_t member = world_character(world, id)->member;
    ItemId last = characters->members.items[--characters->members.count];
    characters->members.items[member] = last;
    world_edit_character(world, last)->member = member;
}

void thud_characters_free(World *world) {
    Characters *characters = &world->characters;
    thud_characters_release_meshes(world);
    array_free(&world->allocator, &characters->notices);
    array_free(&world->allocator, &characters->members);
    thud_memory_free(&world->allocator, characters->records);
}
