#include "world/snapshot.h"

#include "world/characters.h"
#include "world/derived.h"
#include "world/verify.h"

static void copy_characters(Characters *characters, StateCopy *copy) {
    state_copy_array(copy, &characters->members);
    state_copy_array(copy, &characters->notices);
    state_copy_value(copy, characters->free_notice);
    state_copy_value(copy, characters->first_moved);
    state_copy_value(copy, characters->counts);
    state_copy_value(copy, characters->layers);
    state_copy_value(copy, characters->blocked_by);
    state_copy_value(copy, characters->reach);
    state_copy_value(copy, characters->extent);
    for (size_t i = 0; i < characters->members.count; i++)
        state_copy_value(copy, characters->records[characters->members.items[i]].character);
    for (ItemId id = characters->first_moved; id; id = characters->records[id].pending.next)
        state_copy_value(copy, characters->records[id].pending);
}

static void copy_movers(World *world, StateCopy *copy) {
    bool existed = world->movers;
    state_copy_value(copy, existed);
    if (existed)
        state_copy(copy, world->movers, world->id_limit * sizeof *world->movers);
    else if (world->movers)
        world_reset_movers(world);
}

static void copy_parts(World *world, StateCopy *copy) {
    for (int slot = 0; slot < PART_SLOTS; slot++) {
        const WorldPart *part = world->parts[slot];
        bool existed = part;
        state_copy_value(copy, existed);
        if (part)
            part->kind->copy_state(world, existed ? copy : &(StateCopy){.mode = COPY_CLEAR});
    }
}

// All of the state but the proxies.
static void copy_state(World *world, StateCopy *copy) {
    state_copy_value(copy, world->count);
    state_copy_value(copy, world->id_limit);
    state_copy_value(copy, world->free_id);
    state_copy_value(copy, world->items_added);
    state_copy_value(copy, world->occupied_layers);
    state_copy_value(copy, world->indexed_layers);
    if (world->id_limit > 1)
        state_copy(copy, world->items + 1, (world->id_limit - 1) * sizeof(Item));
    copy_movers(world, copy);
    for (int i = 0; i < MAX_LAYERS; i++) {
        state_copy_array(copy, &world->layers[i].members);
        state_copy_value(copy, world->layers[i].lowest_eye);
        state_copy_value(copy, world->layers[i].highest_eye);
        state_copy_value(copy, world->layers[i].reach);
    }
    state_copy_array(copy, &world->trail.steps);
    state_copy_value(copy, world->trail.layers);
    state_copy_value(copy, world->trail.sensor_layers);
    state_copy_value(copy, world->trail.round);
    copy_characters(&world->characters, copy);
    copy_parts(world, copy);
}

// Puts the meshes that the characters' state owns in `meshes`, unless that is NULL, and returns
// their number.
static size_t list_meshes(const Characters *characters, EarlierMesh *meshes) {
    size_t count = 0;
    for (size_t i = 0; i < characters->notices.count; i++) {
        EarlierMesh mesh = characters->notices.items[i].movement.mesh;
        if (mesh.data && meshes)
            meshes[count] = mesh;
        count += mesh.data != NULL;
    }
    for (ItemId id = characters->first_moved; id; id = characters->records[id].pending.next) {
        EarlierMesh mesh = characters->records[id].pending.movement.mesh;
        if (mesh.data && meshes)
            meshes[count] = mesh;
        count += mesh.data != NULL;
    }
    return count;
}

static uint64_t revision_of(const ShapeInstance *instance) {
    return instance->shape.geometry ? instance->shape.geometry->revision : 0;
}

static void release_held(Snapshot *snapshot) {
    for (size_t i = 0; i < snapshot->instances.count; i++)
        shared_release(snapshot->instances.items[i].instance);
    for (size_t i = 0; i < snapshot->meshes.count; i++)
        earlier_mesh_release(&snapshot->meshes.items[i]);
    for (size_t i = 0; i < snapshot->held.count; i++)
        shared_release(snapshot->held.items[i]);
    snapshot->instances.count = snapshot->meshes.count = snapshot->held.count = 0;
}

// One reference serves a run of items that share an instance.
static void save_proxies(Snapshot *snapshot, const World *world) {
    const ShapeInstance *previous = NULL;
    snapshot->proxies.count = world->id_limit;
    snapshot->proxies.items[NO_ITEM] = (ItemProxy){0};
    for (ItemId id = 1; id < world->id_limit; id++) {
        ShapeInstance *instance = world->proxies[id].instance;
        snapshot->proxies.items[id] = world->proxies[id];
        if (instance && instance != previous) {
            snapshot->instances.items[snapshot->instances.count++] =
                (HeldInstance){shared_retain(instance), instance->rotation, revision_of(instance)};
            previous = instance;
        }
    }
}

Status thud_snapshot_take(Snapshot *snapshot, World *world) {
    ASSERT(!world->context.running_tests && !world->first_to_remove);
    Allocator *allocator = snapshot->allocator = world->allocator.parent;
    StateCopy copy = {.mode = COPY_MEASURE};
    copy_state(world, &copy);
    size_t mesh_count = list_meshes(&world->characters, NULL);
    if (!array_reserve(allocator, &snapshot->proxies, world->id_limit) ||
        !array_reserve(allocator, &snapshot->bytes, copy.at) ||
        !array_reserve(allocator, &snapshot->instances, world->count) ||
        // NOLINTNEXTLINE(bugprone-sizeof-expression): it is an array of pointers
        !array_reserve(allocator, &snapshot->held, copy.held_count) ||
        !array_reserve(allocator, &snapshot->meshes, mesh_count))
        return STATUS_NO_MEMORY;

    release_held(snapshot);
    snapshot->bytes.count = copy.at;
    snapshot->held.count = copy.held_count;
    copy_state(world, &(StateCopy){COPY_SAVE, snapshot->bytes.items, .held = snapshot->held.items});
    save_proxies(snapshot, world);
    snapshot->meshes.count = list_meshes(&world->characters, snapshot->meshes.items);
    for (size_t i = 0; i < mesh_count; i++)
        earlier_mesh_retain(snapshot->meshes.items[i]);
    return STATUS_OK;
}

static bool is_same_item(const ItemProxy *a, const ItemProxy *b) {
    return a->instance && a->instance == b->instance && a->layer == b->layer &&
           a->generation == b->generation && a->era == b->era;
}

static void move_proxy(World *world, ItemId id, const ItemProxy *saved) {
    ItemProxy *proxy = &world->proxies[id];
    bool has_changed = !vec3_equal(proxy->position, saved->position) ||
                       (proxy->flags ^ saved->flags) & LIKENESS_FLAGS;
    proxy->position = saved->position;
    proxy->flags = saved->flags;
    if (!has_changed)
        return;
    world_note_change(world, id);
    if (saved->cell != proxy->cell || saved->cell != proxy->filed_cell)
        thud_grid_update(&world->indexes.grid, world->proxies, id, saved->cell);
}

static void replace_proxy(World *world, ItemId id, const ItemProxy *saved) {
    ItemProxy *proxy = &world->proxies[id];
    if (proxy->instance) {
        thud_indexes_leave_layer(&world->indexes, proxy->layer, id);
        thud_grid_remove(&world->indexes.grid, world->proxies, id);
        thud_instance_detach(proxy->instance);
    }
    *proxy = *saved;
    if (proxy->instance) {
        thud_instance_attach(proxy->instance);
        thud_grid_insert(&world->indexes.grid, world->proxies, id);
        world_note_change(world, id);
    }
}

static bool has_same_bits(Quat a, Quat b) {
    return quat_equal(a, b) && !signbit(a.x) == !signbit(b.x) && !signbit(a.y) == !signbit(b.y) &&
           !signbit(a.z) == !signbit(b.z) && !signbit(a.w) == !signbit(b.w);
}

static void restore_private_instance(World *world, const HeldInstance *held) {
    ItemId id = held->instance->owner;
    if (!has_same_bits(held->instance->rotation, held->rotation)) {
        bool has_turned = thud_instance_turn(held->instance, held->rotation);
        ASSERT(has_turned); // it had this rotation before
        world_note_change(world, id);
    }
    thud_instance_settle_at(held->instance, world->proxies[id].position);
}

// The characters remember the geometry as it was, so to them the item has a new shape.
static void announce_new_geometry(World *world, ItemId id) {
    thud_derive_senses(world, id);
    world_note_movement(world, id);
    thud_characters_after_configure(world, id, true);
}

void thud_snapshot_restore(const Snapshot *snapshot, World *world) {
    ASSERT(!world->context.running_tests && !world->first_to_remove && snapshot->bytes.count);
    thud_characters_release_meshes(world);
    for (ItemId id = (ItemId)snapshot->proxies.count; id < world->id_limit; id++)
        replace_proxy(world, id, &(ItemProxy){0});
    for (ItemId id = 1; id < snapshot->proxies.count; id++) {
        const ItemProxy *saved = &snapshot->proxies.items[id];
        if (is_same_item(&world->proxies[id], saved))
            move_proxy(world, id, saved);
        else
            replace_proxy(world, id, saved);
    }

    StateCopy copy = {COPY_RESTORE, .bytes = snapshot->bytes.items};
    copy_state(world, &copy);
    ASSERT(copy.at == snapshot->bytes.count);
    for (size_t i = 0; i < snapshot->meshes.count; i++)
        earlier_mesh_retain(snapshot->meshes.items[i]);

    for (size_t i = 0; i < snapshot->instances.count; i++) {
        const HeldInstance *held = &snapshot->instances.items[i];
        if (!held->instance->base)
            continue;
        restore_private_instance(world, held);
        if (revision_of(held->instance) != held->geometry_revision)
            announce_new_geometry(world, held->instance->owner);
    }
    for (int slot = 0; slot < PART_SLOTS; slot++)
        if (world->parts[slot] && world->parts[slot]->kind->after_restore)
            world->parts[slot]->kind->after_restore(world);
    world_verify_after(world, world->id_limit);
}

void thud_snapshot_free(Snapshot *snapshot) {
    release_held(snapshot);
    array_free(snapshot->allocator, &snapshot->proxies);
    array_free(snapshot->allocator, &snapshot->bytes);
    array_free(snapshot->allocator, &snapshot->instances);
    array_free(snapshot->allocator, &snapshot->meshes);
    array_free(snapshot->allocator, &snapshot->held);
}
