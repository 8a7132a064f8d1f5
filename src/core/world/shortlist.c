#include "world/shortlist.h"

#include "world/bins.h"

// How far an item may stray along each of the grid's axes, as a share of the widest one's width.
#define LEASH 0.5

enum {
    MOST_PAIRS_AN_ITEM = 2, // a longer list is slower than the bins
    FEWEST_USES = 3,        // and so is one that has to be made more often
    LONGEST_PAUSE = 255,
    PAIRS_AHEAD = 16, // the items of a big crowd are out of the cache, and are asked for this early
};

void shortlist_reset(Shortlist *list) {
    list->uses = list->pause = 0;
    list->rest = 1;
}

void shortlist_free(Shortlist *list, Allocator *allocator) {
    array_free(allocator, &list->anchors);
    array_free(allocator, &list->pairs);
}

static void retire(Shortlist *list, World *world, IdArray *marked) {
    bool has_paid = list->uses >= FEWEST_USES;
    list->rest = list->pause = has_paid ? 0 : (unsigned)smaller(2 * list->pause + 1, LONGEST_PAUSE);
    list->uses = 0;
    pairs_unmark(world, marked);
}

// Whether two points are within `reach` along each axis that the grid divides.
ALWAYS_INLINE bool are_within(const Grid *grid, Vec3 a, Vec3 b, double reach) {
    Vec3 apart = vec3_abs(vec3_sub(a, b));
    double across = grid->axis_count == 3 ? max_of(apart.y, apart.z)
                    : grid->axes[1] == 1  ? apart.y
                                          : apart.z;
    return max_of(apart.x, across) <= reach;
}

// Moves `*next` past the anchors of a layer's members, or sets it to NULL if one does not hold.
static Status check_members(const Shortlist *list, World *world, const IdArray *members,
                            IdArray *marked, const Anchor **next) {
    const NarrowItems narrow = list->narrow;
    const Anchor *anchor = *next, *end = list->anchors.items + list->anchors.count;
    const Form *fitting = NULL;
    *next = NULL;
    for (size_t i = 0; i < members->count; i++) {
        ItemId id = members->items[i];
        const Spot *spot = &world->spots[id];
        if (UNLIKELY(!fitting || spot->form != fitting)) {
            if (spot->form->width_class > narrow.widest_class) {
                TRY(pairs_mark(world, marked, id));
                continue;
            }
            fitting = spot->form;
            if (fitting->width > narrow.width || vec3_max_abs(fitting->middle) > narrow.farthest)
                return STATUS_OK;
        }
        if (anchor == end || anchor->id != id ||
            !are_within(&world->grid, spot_middle(spot), anchor->middle, LEASH * narrow.width))
            return STATUS_OK;
        anchor++;
    }
    *next = anchor;
    return STATUS_OK;
}

static Status check(const Shortlist *list, World *world, LayerMask layers, IdArray *marked,
                    bool *does_hold) {
    // With more members, the wide ones might no longer be few.
    bool is_same_size = world_count_in(world, layers) == list->member_count;
    const Anchor *next = is_same_size ? list->anchors.items : NULL;
    for (LayerMask left = layers & world->occupied_layers; left && next; left &= left - 1)
        TRY(check_members(list, world, &world->layers[lowest_bit(left)].members, marked, &next));
    *does_hold = next == list->anchors.items + list->anchors.count;
    return STATUS_OK;
}

typedef struct Gatherer {
    PairSink sink;
    Shortlist *list;
    Allocator *allocator;
} Gatherer;

static Status gather_pairs(PairSink *sink, const IdPair *pairs, size_t count) {
    const Gatherer *gatherer = (const Gatherer *)sink;
    Shortlist *list = gatherer->list;
    if (list->pairs.count + count > MOST_PAIRS_AN_ITEM * list->narrow.count)
        return STATUS_TOO_LARGE;
    if (!array_reserve(gatherer->allocator, &list->pairs, list->pairs.count + count))
        return STATUS_NO_MEMORY;
    for (size_t i = 0; i < count; i++)
        list->pairs.items[list->pairs.count++] = pairs[i];
    return STATUS_OK;
}

static Status set_anchors(Shortlist *list, World *world) {
    if (!array_reserve(&world->allocator, &list->anchors, list->narrow.count))
        return STATUS_NO_MEMORY;
    Anchor *next = list->anchors.items;
    for (LayerMask left = list->narrow.layers & world->occupied_layers; left; left &= left - 1) {
        const IdArray *members = &world->layers[lowest_bit(left)].members;
        for (size_t i = 0; i < members->count; i++) {
            const Spot *spot = &world->spots[members->items[i]];
            if (!(spot->flags & SPOT_MARKED))
                *next++ = (Anchor){spot_middle(spot), members->items[i]};
        }
    }
    list->anchors.count = list->narrow.count;
    return STATUS_OK;
}

static Status make(Shortlist *list, World *world, LayerMask layers, IdArray *marked,
                   bool *is_made) {
    list->narrow = narrow_items(world, layers);
    list->member_count = world_count_in(world, layers);
    list->pairs.count = 0;
    if (list->narrow.count == 0)
        return STATUS_OK;
    NarrowItems leashed = list->narrow;
    leashed.width *= 1 + 2 * LEASH;
    Gatherer gatherer = {{gather_pairs}, list, &world->allocator};
    Status status = pair_bins_scan(world, &leashed, marked, &gatherer.sink, is_made);
    if (status == STATUS_TOO_LARGE)
        *is_made = false;
    else
        TRY(status);
    return *is_made ? set_anchors(list, world) : STATUS_OK;
}

Status shortlist_update(Shortlist *list, World *world, LayerMask layers, IdArray *marked,
                        bool *is_ready) {
    *is_ready = false;
    if (list->uses > 0) {
        TRY(check(list, world, layers, marked, is_ready));
        if (*is_ready) {
            list->uses++;
            return STATUS_OK;
        }
        retire(list, world, marked);
    }
    if (list->rest > 0) {
        list->rest--;
        return STATUS_OK;
    }
    TRY(make(list, world, layers, marked, is_ready));
    if (*is_ready)
        list->uses++;
    else
        retire(list, world, marked);
    return STATUS_OK;
}

Status shortlist_scan(const Shortlist *list, const World *world, PairSink *sink) {
    double reach = width_with_rounding(list->narrow.width, list->narrow.farthest);
    IdPair batch[PAIR_BATCH];
    size_t count = 0;
    for (size_t i = 0; i < list->pairs.count; i++) {
        if (i + PAIRS_AHEAD < list->pairs.count) {
            PREFETCH(&world->spots[list->pairs.items[i + PAIRS_AHEAD].a]);
            PREFETCH(&world->spots[list->pairs.items[i + PAIRS_AHEAD].b]);
        }
        IdPair pair = batch[count] = list->pairs.items[i];
        count += are_within(&world->grid, spot_middle(&world->spots[pair.a]),
                            spot_middle(&world->spots[pair.b]), reach);
        if (UNLIKELY(count == PAIR_BATCH)) {
            TRY(sink->take(sink, batch, count));
            count = 0;
        }
    }
    return sink->take(sink, batch, count);
}
