// Adding, changing and removing items.
#include "world/characters.h"
#include "world/derived.h"
#include "world/verify.h"

ItemSpec thud_world_default_spec(const World *world, const Shape *shape) {
    ItemSpec spec = {
        .instance = {.shape = *shape, .rotation = quat_identity(), .scale = vec3_splat(1)},
        .position = shape->position,
        .mover = world->default_mover,
    };
    thud_lay_as_ground(world, &spec.instance.shape);
    return spec;
}

ItemSpec thud_world_item_spec(const World *world, ItemId id) {
    const ItemProxy *proxy = &world->proxies[id];
    const Item *item = &world->items[id];
    InstanceSpec instance = thud_instance_spec(proxy->instance, item->shape_position);
    instance.rotation = item->rotation;
    return (ItemSpec){.instance = instance,
                      .position = proxy->position,
                      .layer = proxy->layer,
                      .is_sensor = proxy->flags & ITEM_SENSOR,
                      .facing = item->facing,
                      .given = item->given,
                      .eye = item->given_eye,
                      .is_eye_lowered = item->is_eye_lowered,
                      .is_solid = item->given_solid,
                      .material = item->material,
                      .reports = item->reports,
                      .mover = *world_mover(world, id)};
}

Shape thud_world_item_shape(const World *world, ItemId id) {
    Shape storage, shape = *world_shape(world, id, &storage);
    Quat rotation = world->items[id].rotation;
    if (!quat_equal(rotation, world->proxies[id].instance->rotation))
        thud_shape_set_rotation(&shape, thud_quat_normalize(quat_mul(rotation, shape.rotation)));
    return shape;
}

static Status reserve_id(World *world) {
    if (world->free_id || world->id_limit < world->id_capacity)
        return STATUS_OK;
    if (world->id_limit > MAX_ITEMS)
        return STATUS_TOO_LARGE;
    Allocator *allocator = &world->allocator;
    ItemId capacity = world->id_capacity + world->id_capacity / 4 + 16;
    if (capacity > MAX_ITEMS)
        capacity = MAX_ITEMS + 1;
    Item *items = thud_memory_resize(allocator, world->items, capacity, sizeof *items);
    if (!items)
        return STATUS_NO_MEMORY;
    world->items = items;
    if (world->movers) {
        MoverSettings *movers =
            thud_memory_resize(allocator, world->movers, capacity, sizeof *movers);
        if (!movers)
            return STATUS_NO_MEMORY;
        world->movers = movers;
    }
    if (world->characters.records) {
        MoveRecord *records =
            thud_memory_resize(allocator, world->characters.records, capacity, sizeof *records);
        if (!records)
            return STATUS_NO_MEMORY;
        world->characters.records = records;
    }
    ItemProxy *proxies = thud_memory_allocate_aligned(allocator, capacity, sizeof *proxies);
    if (!proxies)
        return STATUS_NO_MEMORY;
    if (world->proxies)
        memcpy(proxies, world->proxies, world->id_capacity * sizeof *proxies);
    memset(proxies + world->id_capacity, 0, (capacity - world->id_capacity) * sizeof *proxies);
    thud_memory_free(allocator, world->proxies);
    world->proxies = proxies;
    world->id_capacity = capacity;
    return STATUS_OK;
}

static bool are_same_settings(const MoverSettings *a, const MoverSettings *b) {
    return a->blocked_by == b->blocked_by && a->step_height == b->step_height &&
           a->max_slope == b->max_slope && a->snap == b->snap && a->skin == b->skin &&
           a->max_drop == b->max_drop;
}

static Status reserve_mover(World *world, const MoverSettings *settings) {
    if (world->movers || are_same_settings(settings, &world->default_mover))
        return STATUS_OK;
    world->movers =
        thud_memory_allocate(&world->allocator, world->id_capacity, sizeof *world->movers);
    if (!world->movers)
        return STATUS_NO_MEMORY;
    world_reset_movers(world);
    return STATUS_OK;
}

static Status reserve_member(World *world, int layer) {
    IdArray *members = &world->layers[layer].members;
    if (!array_reserve(&world->allocator, members, members->count + 1))
        return STATUS_NO_MEMORY;
    return thud_journal_reserve(&world->indexes.layers[layer], &world->allocator,
                                members->count + 1);
}

static void join_layer(World *world, ItemId id, int index) {
    IdArray *members = &world->layers[index].members;
    world->proxies[id].layer = (uint8_t)index;
    world->items[id].member = (uint32_t)members->count;
    members->items[members->count++] = id;
    world->occupied_layers |= (LayerMask)1 << index;
    if (members->count > LARGEST_SCANNED_LAYER)
        world->indexed_layers |= (LayerMask)1 << index;
}

static void leave_layer(World *world, ItemId id) {
    int index = world->proxies[id].layer;
    Layer *layer = &world->layers[index];
    thud_indexes_leave_layer(&world->indexes, index, id);
    ItemId last = layer->members.items[--layer->members.count];
    layer->members.items[world->items[id].member] = last;
    world->items[last].member = world->items[id].member;
    if (layer->members.count <= LARGEST_SCANNED_LAYER)
        world->indexed_layers &= ~((LayerMask)1 << index);
    if (layer->members.count == 0)
        world->occupied_layers &= ~((LayerMask)1 << index);
}

static void apply_spec(World *world, ItemId id, const ItemSpec *spec, ShapeInstance *instance) {
    ItemProxy *proxy = &world->proxies[id];
    Item *item = &world->items[id];
    if (world->movers)
        world->movers[id] = spec->mover;
    item->rotation = spec->instance.rotation;
    item->facing = spec->facing;
    item->given = (uint8_t)spec->given;
    item->given_solid = spec->is_solid;
    item->material = spec->material;
    item->given_eye = spec->eye;
    item->is_eye_lowered = spec->is_eye_lowered;
    item->shape_position = spec->instance.shape.position;
    item->reports = spec->reports;
    proxy->flags = (uint8_t)((proxy->flags & ~ITEM_SENSOR) | (spec->is_sensor ? ITEM_SENSOR : 0));
    thud_instance_detach(proxy->instance);
    proxy->instance = instance;
    thud_instance_settle_at(instance, spec->position);
    thud_derive_senses(world, id);
    thud_trail_cover(world, id);
    world_note_change(world, id);
}

static Status derive_instance_spec(const World *world, ItemId id, ItemSpec *spec,
                                   const char **refusal) {
    // A solid stays one while it keeps its geometry, even if its vertices have since parted.
    const ShapeInstance *old = world->proxies[id].instance;
    spec->instance.shape.is_solid =
        old && old->shape.is_solid && old->shape.geometry == spec->instance.shape.geometry;
    return thud_derive_solid(spec, refusal);
}

static Status create_instance(World *world, ItemId id, const ItemSpec *spec,
                              ShapeInstance **instance, const char **refusal) {
    ItemSpec derived = *spec;
    TRY(derive_instance_spec(world, id, &derived, refusal));
    return thud_instance_create(world, id, &derived.instance, instance, refusal);
}

Status thud_world_add(World *world, const ItemSpec *spec, const char **refusal) {
    TRY(reserve_id(world));
    TRY(reserve_mover(world, &spec->mover));
    TRY(reserve_member(world, spec->layer));
    TRY(thud_grid_reserve(&world->indexes.grid, &world->allocator, world->proxies,
                          world->count + 1));
    ItemId id = world_next_id(world);
    ShapeInstance *instance;
    TRY(create_instance(world, id, spec, &instance, refusal));

    ItemProxy *proxy = &world->proxies[id];
    if (world->free_id)
        world->free_id = proxy->next;
    else
        world->id_limit++;
    world->count++;
    uint64_t order = ++world->items_added;
    *proxy = (ItemProxy){spec->position, .generation = (uint32_t)order,
                         .era = (uint16_t)(order >> 32), .flags = ITEM_PRESENT};
    world->items[id] = (Item){0};
    thud_grid_insert(&world->indexes.grid, world->proxies, id);
    join_layer(world, id, spec->layer);
    apply_spec(world, id, spec, instance);
    thud_trail_note_arrival(world, id);
    thud_characters_after_configure(world, id, false);
    world_verify_after(world, 1);
    return STATUS_OK;
}

Status thud_world_configure(World *world, ItemId id, const ItemSpec *spec, const char **refusal) {
    bool changes_layer = spec->layer != world->proxies[id].layer;
    if (changes_layer)
        TRY(reserve_member(world, spec->layer));
    TRY(reserve_mover(world, &spec->mover));
    ShapeInstance *instance;
    TRY(create_instance(world, id, spec, &instance, refusal));
    bool is_replaced = instance->shape.geometry != world->proxies[id].instance->shape.geometry;
    world_note_movement(world, id);
    if (changes_layer) {
        leave_layer(world, id);
        join_layer(world, id, spec->layer);
    }
    if (changes_layer || spec->reports != world->items[id].reports)
        thud_trail_note_arrival(world, id);
    apply_spec(world, id, spec, instance);
    thud_characters_after_configure(world, id, is_replaced);
    world_place(world, id, spec->position);
    world_verify_after(world, 1);
    return STATUS_OK;
}

static ItemSpec reshaped_spec(const World *world, ItemId id, const Shape *shape) {
    ItemSpec spec = thud_world_item_spec(world, id);
    // A heightfield that was added with no rotation lay as ground before any later one.
    bool is_turned_by_script =
        spec.given & GIVEN_ROTATION || (spec.instance.shape.kind != &thud_heightfield_kind &&
                                        !quat_is_identity(spec.instance.rotation));
    spec.instance.shape = *shape;
    if (is_turned_by_script)
        spec.given |= GIVEN_ROTATION;
    else
        thud_lay_as_ground(world, &spec.instance.shape);
    return spec;
}

Status thud_world_try_shape(const World *world, ItemId id, const Shape *shape, Shape *placed,
                            const char **refusal) {
    ItemSpec spec = reshaped_spec(world, id, shape);
    TRY(derive_instance_spec(world, id, &spec, refusal));
    *refusal = thud_instance_spec_place(&spec.instance, spec.position, placed);
    return *refusal ? STATUS_BAD_INPUT : STATUS_OK;
}

Status thud_world_set_shape(World *world, ItemId id, const Shape *shape, const Vec3 *origin,
                            const char **refusal) {
    ItemSpec spec = reshaped_spec(world, id, shape);
    if (origin) {
        spec.instance.origin = *origin;
        spec.instance.has_origin = true;
    }
    bool eye_was_within =
        spec.is_eye_lowered || thud_instance_spans_height(world->proxies[id].instance, spec.eye);
    TRY(thud_world_configure(world, id, &spec, refusal));
    const ShapeInstance *instance = world->proxies[id].instance;
    world->items[id].is_eye_lowered = spec.given & GIVEN_EYE && eye_was_within &&
                                      instance->shape.kind->family != FAMILY_HALF_SPACE &&
                                      !thud_instance_spans_height(instance, spec.eye) &&
                                      spec.eye > vec3_dot(instance->foot, world_up(world));
    thud_derive_senses(world, id);
    thud_trail_note_arrival(world, id);
    return STATUS_OK;
}

Status thud_world_set_rotation(World *world, ItemId id, Quat rotation) {
    if (quat_equal(rotation, world->items[id].rotation))
        return STATUS_OK;
    world_note_movement(world, id);
    if (thud_instance_ignores_turn(world->proxies[id].instance, rotation)) {
        world->items[id].rotation = rotation;
        derive_facing(world, &world->items[id]);
        return STATUS_OK;
    }
    if (thud_instance_turn(world->proxies[id].instance, rotation)) {
        world->items[id].rotation = rotation;
        thud_instance_settle_at(world->proxies[id].instance, world->proxies[id].position);
        thud_derive_senses(world, id);
        world_cover_extent(world, id);
        world_note_change(world, id);
        world_verify_after(world, 1);
        return STATUS_OK;
    }
    ItemSpec spec = thud_world_item_spec(world, id);
    spec.instance.rotation = rotation;
    const char *refusal;
    return thud_world_configure(world, id, &spec, &refusal);
}

static bool free_id_if_unused(World *world, ItemId id) {
    if (world->items[id].pins > 0 || world->proxies[id].flags & ITEM_PRESENT)
        return false;
    world->proxies[id].next = world->free_id;
    world->free_id = id;
    return true;
}

void thud_world_remove(World *world, ItemId id) {
    ASSERT(world_has(world, id) && !world->context.running_tests);
    ItemProxy *proxy = &world->proxies[id];
    thud_characters_before_remove(world, id);
    for (int slot = 0; slot < PART_SLOTS; slot++)
        if (world->parts[slot])
            world->parts[slot]->kind->before_remove(world, id);
    leave_layer(world, id);
    thud_grid_remove(&world->indexes.grid, world->proxies, id);
    thud_instance_detach(proxy->instance);
    proxy->instance = NULL;
    proxy->flags = 0;
    world->count--;
    free_id_if_unused(world, id);
    world_verify_after(world, 1);
}

void thud_world_remove_later(World *world, ItemId id) {
    Item *item = &world->items[id];
    if (item->awaits_removal)
        return;
    item->awaits_removal = true;
    item->next_to_remove = world->first_to_remove;
    world->first_to_remove = id;
}

ItemId thud_world_next_removal(World *world) {
    ItemId id = world->first_to_remove;
    if (id)
        world->first_to_remove = world->items[id].next_to_remove;
    return id;
}

bool thud_world_unpin(World *world, ItemId id) {
    ASSERT(world->items[id].pins > 0);
    world->items[id].pins--;
    return free_id_if_unused(world, id);
}
