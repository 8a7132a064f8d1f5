#include "world/trail.h"

#include "world/world.h"

Status thud_trail_reserve(World *world, size_t count) {
    Trail *trail = &world->trail;
    if (!trail->layers)
        return STATUS_OK;
    return array_reserve(&world->allocator, &trail->steps, trail->steps.count + count)
               ? STATUS_OK
               : STATUS_NO_MEMORY;
}

void thud_trail_cover(World *world, ItemId id) {
    LayerMask reports = world->items[id].reports, own = (LayerMask)1 << world->proxies[id].layer;
    if (reports)
        world->trail.layers |= reports | own;
    if (world->proxies[id].flags & ITEM_SENSOR)
        world->trail.sensor_layers |= own;
}

double thud_trail_travel(const World *world, ItemId id) {
    const Item *item = &world->items[id];
    return item->travel_round == world->trail.round ? item->travel : 0;
}

static void set_travel(World *world, ItemId id, double travel) {
    world->items[id].travel = (float)travel;
    world->items[id].travel_round = world->trail.round;
}

void thud_trail_note_step(World *world, ItemId id, Vec3 to) {
    const ItemProxy *proxy = &world->proxies[id];
    Trail *trail = &world->trail;
    if (trail->steps.count > TRAIL_ALLOWANCE + 4 * (size_t)world->count) {
        size_t kept = trail->steps.count / 2;
        memmove(trail->steps.items, trail->steps.items + trail->steps.count - kept,
                kept * sizeof(TrailStep));
        trail->steps.count = kept;
    }
    double travel = thud_trail_travel(world, id) + vec3_distance(proxy->position, to);
    bool is_kept =
        travel > instance_half_width(proxy->instance) && trail->steps.count < trail->steps.capacity;
    if (is_kept)
        trail->steps.items[trail->steps.count++] =
            (TrailStep){world_handle(world, id), proxy->position, to};
    // A sensor's travel only grows, in thud_trail_note_drift.
    if (!(proxy->flags & ITEM_SENSOR))
        set_travel(world, id, is_kept ? 0 : travel);
}

void thud_trail_note_drift(World *world, ItemId id, Vec3 to) {
    set_travel(world, id,
               thud_trail_travel(world, id) + vec3_distance(world->proxies[id].position, to));
}

void thud_trail_note_arrival(World *world, ItemId id) {
    if (world->proxies[id].flags & ITEM_SENSOR)
        set_travel(world, id, INFINITY);
}

void thud_trail_end_round(World *world) {
    world->trail.steps.count = 0;
    world->trail.round++;
}
