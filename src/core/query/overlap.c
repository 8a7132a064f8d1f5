#include "query/queries.h"
#include "query/search.h"

// `fits` takes an overlap this shallow, as a share of the smaller shape's size, for touching.
#define TOUCH_TOLERANCE 1e-5

typedef struct RegionSearch {
    Search search;
    const Region *region; // with no `meets`, its bounds are enough
    ItemId subject;       // is left out
    size_t enough;        // it stops once it has found so many
} RegionSearch;

static bool region_reaches(const Search *search, const Aabb *box) {
    const Region *region = ((const RegionSearch *)search)->region;
    bool is_finite = box->max.x < INFINITY;
    return !is_finite || region->may_meet_box(region->data, *box);
}

static Status visit(Search *search, ItemId id) {
    const RegionSearch *overlap = (const RegionSearch *)search;
    const Region *region = overlap->region;
    QueryContext *context = search->context;
    if (id == overlap->subject)
        return STATUS_OK;
    if (region->meets) {
        Shape storage;
        context->counters.shapes_tested++;
        if (!region->meets(region->data, world_shape(context->world, id, &storage)))
            return STATUS_OK;
    }
    search->is_done = found_count(context) + 1 >= overlap->enough;
    return found_add(context, found_in_order(context->world, id));
}

ALWAYS_INLINE RegionSearch region_search(const Region *region, const Filter *filter,
                                         ItemId subject) {
    return (RegionSearch){{.filter = filter,
                           .bounds = aabb_pad(region->bounds),
                           .reaches = region->may_meet_box ? region_reaches : NULL,
                           .visit = visit,
                           .spine = region->spine},
                          region,
                          subject,
                          SIZE_MAX};
}

static Status list_found(QueryContext *context, Search *search, FoundList *list) {
    search->context = context;
    found_begin(context);
    TRY(thud_search_run(search, BY_BOUNDS));
    return thud_filter_finish_list(context, search->filter, list);
}

static Status list_region(QueryContext *context, const Region *region, const Filter *filter,
                          bool is_cast, size_t enough, FoundList *list) {
    RegionSearch overlap = region_search(region, filter, NO_ITEM);
    overlap.search.is_cast = is_cast;
    overlap.enough = enough;
    return list_found(context, &overlap.search, list);
}

// It prepares only the layers that the grid cannot answer for.
ALWAYS_INLINE Status prepare_and_list(World *world, const Region *region, const Filter *filter,
                                      ItemId subject, FoundList *list) {
    RegionSearch overlap = region_search(region, filter, subject);
    GridItems items;
    thud_grid_items_find(world, filter->layers, &overlap.search.bounds, &items);
    overlap.search.grid_items = &items;
    return list_found(world_prepare_shapes(world, filter->layers & ~items.layers), &overlap.search,
                      list);
}

Status thud_query_items(QueryContext *context, const Filter *filter, FoundList *list) {
    const World *world = context->world;
    found_begin(context);
    for (LayerMask left = filter->layers & world->occupied_layers; left; left &= left - 1) {
        const IdArray *members = &world->layers[lowest_bit(left)].members;
        for (size_t i = 0; i < members->count; i++) {
            ItemId id = members->items[i];
            if (filter_admits(filter, &world->proxies[id], id))
                TRY(found_add(context, found_in_order(world, id)));
        }
    }
    return thud_filter_finish_list(context, filter, list);
}

Status thud_query_some_obstacles(QueryContext *context, Aabb box, const Filter *filter,
                                 size_t enough, FoundList *list) {
    return list_region(context, &(Region){.bounds = box}, filter, true, enough, list);
}

Status thud_query_obstacles(QueryContext *context, Aabb box, const Filter *filter,
                            FoundList *list) {
    return thud_query_some_obstacles(context, box, filter, SIZE_MAX, list);
}

Status thud_query_overlap_region(QueryContext *context, const Region *region, const Filter *filter,
                                 FoundList *list) {
    return list_region(context, region, filter, false, SIZE_MAX, list);
}

static bool shape_meets(const void *data, const Shape *other) {
    return thud_shape_intersects(data, other);
}

static Region region_of(const Shape *shape) {
    return (Region){search_bounds(shape), shape, .meets = shape_meets};
}

Status thud_world_overlap(World *world, const Shape *shape, const Filter *filter, FoundList *list) {
    Region region = region_of(shape);
    Spine spine = thud_spine_of(shape, region.bounds, &world->indexes.grid);
    if (spine.cuts) {
        spine = spine_moved(&spine, vec3_splat(0));
        region.spine = &spine;
    }
    return prepare_and_list(world, &region, filter, NO_ITEM, list);
}

// Most items touch nothing, so the subject's shape is built only for a test.
typedef struct Subject {
    const World *world;
    ItemId id;
} Subject;

static bool subject_meets(const void *data, const Shape *other) {
    const Subject *subject = data;
    Shape storage;
    return thud_shape_intersects(world_shape(subject->world, subject->id, &storage), other);
}

Status thud_world_touching(World *world, ItemId id, const Filter *filter, FoundList *list) {
    const ItemProxy *proxy = &world->proxies[id];
    Spine spine;
    Region region = {proxy_bounds(proxy), &(Subject){world, id}, .meets = subject_meets,
                     .spine = search_spine(proxy, &spine)};
    return prepare_and_list(world, &region, filter, id, list);
}

static bool has_contacts(const Shape *a, const Shape *b) {
    return shape_has_convex_pieces(a) || shape_has_convex_pieces(b);
}

Status thud_world_contact(World *world, ItemId id, const Filter *filter, ItemContact *contact) {
    FoundList others;
    TRY(thud_world_touching(world, id, filter, &others));
    Shape storage, other_storage;
    const Shape *shape = world_shape(world, id, &storage);
    contact->id = NO_ITEM;
    for (size_t i = 0; i < others.count; i++) {
        const Shape *other = world_shape(world, others.entries[i].id, &other_storage);
        Contact found;
        if (has_contacts(shape, other) && thud_shape_contact(shape, other, &found) &&
            (!contact->id || found.depth > contact->contact.depth))
            *contact = (ItemContact){others.entries[i].id, found};
    }
    return STATUS_OK;
}

static double size_of(const Shape *shape) {
    return vec3_max_abs(aabb_half_extents(shape_bounds(shape)));
}

// Whether two shapes do more than touch.
static bool shape_penetrates(const void *data, const Shape *other) {
    const Shape *shape = data;
    if (!has_contacts(shape, other))
        return thud_shape_intersects(shape, other);
    double tolerance = TOUCH_TOLERANCE * min_of(size_of(shape), size_of(other)) +
                       8 * DBL_EPSILON * vec3_max_abs(shape->position);
    Contact contact;
    return thud_shape_contact(shape, other, &contact) && contact.depth > tolerance;
}

Status thud_query_fits(QueryContext *context, ItemId id, const Shape *shape, bool *fits) {
    Region region = region_of(shape);
    region.meets = shape_penetrates;
    Filter blockers = filter_of_blockers(context->world, id);
    FoundList list;
    TRY(list_region(context, &region, &blockers, true, 1, &list));
    *fits = list.count == 0;
    return STATUS_OK;
}
