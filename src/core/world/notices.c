#include "world/notices.h"

#include "index/update.h"
#include "query/cast_search.h"
#include "world/characters.h"

// So few characters are quicker to go through than to search for.
enum { FEW_CHARACTERS = 32 };

// How often more may be gone through, for each time that they all move.
enum { MOST_SCANS = 4 };

static PendingMovement *pending_of(World *world, ItemId id) {
    return &world->characters.records[id].pending;
}

void thud_characters_list_movement(World *world, ItemId id) {
    Characters *characters = &world->characters;
    *pending_of(world, id) = (PendingMovement){
        {world_handle(world, id), .from = world_pose(world, id)}, .next = characters->first_moved};
    if (characters->first_moved)
        pending_of(world, characters->first_moved)->previous = id;
    characters->first_moved = id;
    world->proxies[id].flags |= ITEM_MOVED;
}

void thud_notices_unlist(World *world, ItemId id) {
    PendingMovement *pending = pending_of(world, id);
    if (pending->next)
        pending_of(world, pending->next)->previous = pending->previous;
    if (pending->previous)
        pending_of(world, pending->previous)->next = pending->next;
    else
        world->characters.first_moved = pending->next;
    earlier_mesh_release(&pending->movement.mesh);
    world->proxies[id].flags &= (uint8_t)~ITEM_MOVED;
}

// Takes the notice that `link` leads to out of its list.
static void drop_notice(Characters *characters, uint32_t *link) {
    uint32_t index = *link;
    Notice *notice = &characters->notices.items[index];
    *link = notice->next;
    earlier_mesh_release(&notice->movement.mesh);
    *notice = (Notice){.next = characters->free_notice};
    characters->free_notice = index;
}

void thud_character_clear_notices(World *world, ItemId id) {
    Character *character = world_edit_character(world, id);
    while (character->notices)
        drop_notice(&world->characters, &character->notices);
    character->reshaped.id = NO_ITEM;
    character->has_new_neighbour = false;
}

// An earlier notice of the same item knows where it was at the character's last step.
static void extend_notice(Movement *earlier, const Movement *movement) {
    if (!earlier->mesh.data)
        earlier->mesh = earlier_mesh_retain(movement->mesh);
    earlier->deformation += movement->deformation;
}

static Status add_notice(World *world, Character *character, const Movement *movement) {
    Characters *characters = &world->characters;
    if (!characters->free_notice) {
        size_t index = characters->notices.count ? characters->notices.count : 1;
        if (!array_reserve(&world->allocator, &characters->notices, index + 1))
            return STATUS_NO_MEMORY;
        characters->notices.items[0] = characters->notices.items[index] = (Notice){0};
        characters->notices.count = index + 1;
        characters->free_notice = (uint32_t)index;
    }
    Notice *notices = characters->notices.items;
    uint32_t *oldest = NULL;
    int count = 0;
    for (uint32_t *link = &character->notices; *link; link = &notices[*link].next, count++) {
        ItemHandle item = notices[*link].movement.item;
        if (item.id == movement->item.id && item.generation == movement->item.generation) {
            extend_notice(&notices[*link].movement, movement);
            return STATUS_OK;
        }
        if (item.id != character->ground.id)
            oldest = link;
    }
    if (count == MAX_NOTICES && oldest)
        drop_notice(characters, oldest);
    uint32_t index = characters->free_notice;
    characters->free_notice = notices[index].next;
    notices[index] = (Notice){*movement, character->notices};
    earlier_mesh_retain(movement->mesh);
    character->notices = index;
    return STATUS_OK;
}

// Visits the characters that a change to `item` within `changed` may concern.
typedef struct CharacterSearch {
    CastSearch path; // has no `reaches` unless the item has jumped
    World *world;
    ItemId item;
    Aabb changed;
    Status (*notify)(const struct CharacterSearch *affected, ItemId id);
} CharacterSearch;

static Status visit_character(Search *search, ItemId id) {
    const CharacterSearch *affected = (const CharacterSearch *)search;
    World *world = affected->world;
    if (!(world_mover(world, id)->blocked_by >> world->proxies[affected->item].layer & 1))
        return STATUS_OK;
    world_edit_character(world, id)->clearing.radius = -1;
    return world->proxies[id].flags & ITEM_SETTLED ? affected->notify(affected, id) : STATUS_OK;
}

// After a crowd's step, going through its characters a few times costs less than bringing their
// tree up to date. Each scan has to be paid for by steps that no earlier one has claimed.
static bool scans_characters(World *world) {
    const Characters *characters = &world->characters;
    if (characters->members.count <= FEW_CHARACTERS)
        return true;
    uint64_t steps = 0, unfiled = 0, price = characters->members.count / MOST_SCANS;
    for (LayerMask left = characters->layers; left; left &= left - 1) {
        const LayerIndex *layer = &world->indexes.layers[lowest_bit(left)];
        steps += layer->changes;
        unfiled += layer->changes - layer->trees[BY_BOUNDS].changes_seen;
    }
    uint64_t *claimed = &world->indexes.scanned_steps;
    uint64_t credit = smaller(smaller(steps - *claimed, unfiled), characters->members.count);
    if (credit < price)
        return false;
    *claimed = steps - credit + price;
    return true;
}

static Status notify_characters(World *world, CharacterSearch *affected) {
    const Characters *characters = &world->characters;
    Filter filter = {characters->layers, ALL_LAYERS, .needed_flags = ITEM_CHARACTER};
    Aabb bounds = aabb_expand(affected->changed, characters->reach);
    affected->world = world;
    Search *search = &affected->path.search;
    *search = (Search){.filter = &filter,
                       .is_cast = true,
                       .bounds = bounds,
                       .start = search->start,
                       .reaches = search->reaches,
                       .visit = visit_character};
    if (!scans_characters(world)) {
        search->context = world_prepare_shapes(world, filter.layers);
        return thud_search_run(search, BY_BOUNDS);
    }
    for (size_t i = 0; i < characters->members.count; i++) {
        ItemId id = characters->members.items[i];
        Aabb box = proxy_bounds(&world->proxies[id]);
        if (aabb_overlaps(bounds, box) && (!search->reaches || search->reaches(search, &box)))
            TRY(visit_character(search, id));
    }
    return STATUS_OK;
}

static bool has_moved(const World *world, const Movement *movement) {
    Pose now = world_pose(world, movement->item.id);
    return movement->mesh.data || !vec3_equal(now.position, movement->from.position) ||
           !quat_equal(now.rotation, movement->from.rotation) ||
           !vec3_equal(now.scale, movement->from.scale);
}

static Status notify_of_movement(const CharacterSearch *affected, ItemId id) {
    World *world = affected->world;
    const PendingMovement *pending = pending_of(world, affected->item);
    Character *character = world_edit_character(world, id);
    bool is_ground = character->ground.id == affected->item;
    if (is_ground && pending->is_replaced)
        character->reshaped = pending->movement.item;
    character->has_new_neighbour |= pending->is_new || pending->is_replaced;
    if (pending->is_new || !has_moved(world, &pending->movement))
        return STATUS_OK;
    Aabb near = aabb_expand(proxy_bounds(&world->proxies[id]), 2 * world_mover(world, id)->skin);
    bool is_near = is_ground || aabb_overlaps(near, affected->changed);
    return is_near ? add_notice(world, character, &pending->movement) : STATUS_OK;
}

// Relative to its position, this holds the item all the way from its old pose.
static Aabb swept_extent(const World *world, const Movement *movement) {
    const ShapeInstance *instance = world->proxies[movement->item.id].instance;
    if (instance->shape.kind->family == FAMILY_HALF_SPACE)
        return aabb_around(vec3_splat(0), vec3_splat(INFINITY));
    Aabb extent = aabb_expand(instance->extent, movement->deformation);
    Vec3 old_scale = movement->from.scale, scale = instance->scale;
    Quat rotation = world->items[movement->item.id].rotation;
    if (quat_equal(movement->from.rotation, rotation) && vec3_equal(old_scale, scale))
        return extent;
    Vec3 shrinking = {old_scale.x / scale.x, old_scale.y / scale.y, old_scale.z / scale.z};
    double arm = vec3_length(vec3_max(vec3_abs(extent.min), vec3_abs(extent.max)));
    Aabb ball = aabb_around(vec3_splat(0), vec3_splat(arm * max_of(vec3_max_abs(shrinking), 1)));
    if (!vec3_equal(old_scale, scale))
        return ball;
    // No point was farther from where it is than the chord of the turn.
    Quat turn = quat_mul(rotation, quat_inverse(movement->from.rotation));
    double chord = 2.001 * arm * vec3_length(vec3(turn.x, turn.y, turn.z));
    return aabb_intersection(ball, aabb_expand(extent, chord));
}

// The box round a long jump, as out of a pool of spare items, could hold half of the characters.
static void cover_way(const World *world, const PendingMovement *pending,
                      CharacterSearch *affected) {
    Aabb extent = swept_extent(world, &pending->movement);
    Vec3 from = pending->movement.from.position, to = world->proxies[affected->item].position;
    affected->changed = aabb_merge(aabb_translate(extent, from), aabb_translate(extent, to));
    Vec3 way = vec3_sub(to, from), half = aabb_half_extents(extent);
    if (!pending->is_replaced && vec3_max_abs(way) > 2 * vec3_max_abs(half))
        affected->path =
            thud_cast_search_begin(NULL, NULL, vec3_add(from, aabb_center(extent)), way,
                                   vec3_add(half, vec3_splat(world->characters.reach)), 1);
}

// The last few boxes in which characters have been told of a new item. Telling them again would
// change nothing, so a wave that lands on a heap need not each visit all of it.
enum { RECENT_ARRIVALS = 8 };

typedef struct Arrivals {
    Aabb boxes[RECENT_ARRIVALS];
    uint8_t layers[RECENT_ARRIVALS];
    size_t count;
} Arrivals;

// False if that has been done. Otherwise it may widen the box, to cover more of a wave.
static bool note_arrival(Arrivals *arrivals, const ItemProxy *proxy, Aabb *box) {
    for (size_t i = 0; i < smaller(arrivals->count, RECENT_ARRIVALS); i++) {
        Aabb *told = &arrivals->boxes[i];
        if (arrivals->layers[i] != proxy->layer || !aabb_overlaps(*told, *box))
            continue;
        if (aabb_contains(*told, *box))
            return false;
        Aabb both = aabb_merge(*told, *box);
        if (vec3_max_abs(vec3_sub(both.max, both.min)) < 3 * proxy->instance->full_width) {
            *told = *box = both;
            return true;
        }
    }
    arrivals->layers[arrivals->count % RECENT_ARRIVALS] = proxy->layer;
    arrivals->boxes[arrivals->count++ % RECENT_ARRIVALS] = *box;
    return true;
}

static Status deliver(World *world, ItemId id, Arrivals *arrivals) {
    PendingMovement *pending = pending_of(world, id);
    Movement *movement = &pending->movement;
    if (world->proxies[id].flags & ITEM_SENSOR)
        return STATUS_OK;
    if (movement->mesh.data)
        TRY(thud_mesh_motion_measure(&world->proxies[id].instance->shape, &movement->mesh,
                                     &movement->deformation));
    CharacterSearch affected = {.item = id, .notify = notify_of_movement};
    if (pending->is_new)
        affected.changed = proxy_bounds(&world->proxies[id]);
    else
        cover_way(world, pending, &affected);
    if (pending->is_new && !pending->is_replaced &&
        !note_arrival(arrivals, &world->proxies[id], &affected.changed))
        return STATUS_OK;
    // Whoever stood on its old shape may be far below the new one.
    if (pending->is_replaced)
        affected.changed = aabb_merge(
            affected.changed,
            aabb_translate(affected.changed, vec3_scale(world_up(world), -2 * MAX_COORDINATE)));
    return notify_characters(world, &affected);
}

// A new item that is about to be a character is no news. It stays listed until nothing can fail.
Status thud_notices_deliver(World *world, ItemId stepping) {
    Arrivals arrivals = {.count = 0};
    for (ItemId id = world->characters.first_moved, next; id; id = next) {
        next = pending_of(world, id)->next;
        if (id == stepping && pending_of(world, id)->is_new)
            continue;
        TRY(deliver(world, id, &arrivals));
        thud_notices_unlist(world, id);
    }
    if (world->characters.first_moved)
        thud_notices_unlist(world, stepping);
    return STATUS_OK;
}

void thud_notices_after_configure(World *world, ItemId id, bool is_replaced) {
    bool was_obstacle = world->proxies[id].flags & ITEM_MOVED;
    world_note_movement(world, id);
    if (!(world->proxies[id].flags & ITEM_MOVED))
        return;
    PendingMovement *pending = pending_of(world, id);
    pending->is_new |= !was_obstacle;
    if (is_replaced) {
        pending->is_replaced = true;
        earlier_mesh_release(&pending->movement.mesh);
    }
}

bool thud_surface_height_near(const World *world, const Shape *surface, Vec3 point,
                              double *height) {
    Vec3 up = world_up(world);
    for (int sign = -1; sign <= 1; sign += 2) {
        RayHit hit;
        if (shape_raycast(surface, &(Ray){point, vec3_scale(up, sign), INFINITY}, &hit)) {
            *height = vec3_dot(point, up) + sign * hit.distance;
            return true;
        }
    }
    return false;
}

// A heightfield is too big to copy, so each character notes now whether it is on top.
static Status notify_of_new_heights(const CharacterSearch *affected, ItemId id) {
    World *world = affected->world;
    const ItemProxy *proxy = &world->proxies[id];
    Character *character = world_edit_character(world, id);
    Vec3 up = world_up(world), foot = vec3_add(proxy->position, proxy->instance->foot);
    double head = vec3_dot(foot, up) + proxy->instance->height;
    double height;
    Shape storage;
    if (!character->reshaped.id &&
        thud_surface_height_near(world, world_shape(world, affected->item, &storage), foot,
                                 &height) &&
        height <= head)
        character->reshaped = world_handle(world, affected->item);
    return STATUS_OK;
}

void thud_characters_before_deformation(World *world, ItemId id, const Aabb *region) {
    const ItemProxy *proxy = &world->proxies[id];
    if (!world_is_obstacle(world, id))
        return;
    if (region) {
        Shape storage;
        CharacterSearch affected = {.item = id, .notify = notify_of_new_heights};
        affected.changed = thud_shape_box_to_world(world_shape(world, id, &storage), *region);
        (void)notify_characters(world, &affected);
        return;
    }
    world_note_movement(world, id);
    PendingMovement *pending = pending_of(world, id);
    Geometry *geometry = proxy->instance->shape.geometry;
    if (!pending->is_new && !pending->is_replaced && !pending->movement.mesh.data)
        pending->movement.mesh = earlier_mesh_retain((EarlierMesh){geometry, geometry->data});
}

void thud_characters_release_meshes(World *world) {
    Characters *characters = &world->characters;
    for (ItemId id = characters->first_moved; id; id = pending_of(world, id)->next)
        earlier_mesh_release(&pending_of(world, id)->movement.mesh);
    for (size_t i = 0; i < characters->notices.count; i++)
        earlier_mesh_release(&characters->notices.items[i].movement.mesh);
}
