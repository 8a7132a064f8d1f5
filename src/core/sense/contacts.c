#include "sense/contacts.h"

#include "query/search.h"
#include "shape/pairs.h"

typedef struct ContactSearch {
    Search search;
    ItemId reporter;
    const Shape *shape;
} ContactSearch;

// The widest gap across which `id` touches `other`.
static double reach_toward(const World *world, ItemId id, ItemId other) {
    const ItemProxy *obstacle = &world->proxies[other];
    if (!(world->proxies[id].flags & ITEM_CHARACTER) || obstacle->flags & ITEM_SENSOR)
        return 0;
    const MoverSettings *mover = world_mover(world, id);
    return mover->blocked_by >> obstacle->layer & 1 ? 2 * mover->skin : 0;
}

static Status visit(Search *search, ItemId id) {
    const ContactSearch *contacts = (const ContactSearch *)search;
    QueryContext *context = search->context;
    const World *world = context->world;
    double reach = max_of(reach_toward(world, contacts->reporter, id),
                          reach_toward(world, id, contacts->reporter));
    Shape storage;
    const Shape *other = world_shape(world, id, &storage);
    context->counters.shapes_tested++;
    bool touches = reach > 0 ? thud_shape_distance(contacts->shape, other) <= reach
                             : thud_shape_intersects(contacts->shape, other);
    return touches ? found_add(context, found_pair(world, contacts->reporter, id)) : STATUS_OK;
}

Status thud_contacts_add(QueryContext *context, ItemId reporter) {
    const World *world = context->world;
    Filter filter = {world->items[reporter].reports, .ignore = reporter};
    Shape storage;
    const Shape *shape = world_shape(world, reporter, &storage);
    Aabb bounds = aabb_expand(search_bounds(shape), world->characters.reach);
    ContactSearch contacts = {
        {context, &filter, .bounds = aabb_pad(bounds), .visit = visit}, reporter, shape};
    Spine spine;
    contacts.search.spine = search_spine(&world->proxies[reporter], &spine);
    if (contacts.search.spine)
        spine.half_section = vec3_add(spine.half_section, vec3_splat(world->characters.reach));
    return thud_search_run(&contacts.search, BY_BOUNDS);
}
