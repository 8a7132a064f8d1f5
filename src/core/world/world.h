// A world is three things: its state, which only the calls that change the world write; the
// indexes, which follow from that; and a query context for each thread. A function that takes a
// const World, or a QueryContext, writes to none of the first two.
#ifndef THUD_WORLD_WORLD_H
#define THUD_WORLD_WORLD_H

#include "base/thread_pool.h"
#include "index/indexes.h"
#include "math/points.h"
#include "math/up_axis.h"
#include "query/context.h"
#include "world/character.h"
#include "world/part.h"
#include "world/trail.h"

enum { MAX_ITEMS = 1 << 24 };

typedef ARRAY(ItemId) IdArray;

typedef struct Layer {
    IdArray members;                // in no order
    double lowest_eye, highest_eye; // no member's eye is outside these
    double reach; // no member's bounds are farther from its position, along the grid's axes
} Layer;

// The padding keeps threads from writing to one cache line.
typedef struct WorkerContext {
    QueryContext context;
    char padding[2 * CACHE_LINE];
} WorkerContext;

// Read the members freely. Adding an item moves the arrays that an ItemId indexes.
typedef struct World {
    // The state: plain arrays, joined by indices. No array ever shrinks. A new member has to be
    // listed in copy_state, in snapshot.c.
    ItemProxy *proxies; // these two by ItemId
    Item *items;
    MoverSettings *movers; // likewise; NULL until an item has other settings than the default
    uint32_t count;
    ItemId id_limit; // above every id in use
    ItemId free_id;
    uint64_t items_added;
    LayerMask occupied_layers;
    LayerMask indexed_layers; // those with more than LARGEST_SCANNED_LAYER members
    Characters characters;
    Trail trail;
    WorldPart *parts[PART_SLOTS]; // each may be NULL

    // These are fixed when the world is made.
    UpAxis up_option;
    Vec3 up;
    int up_axis; // 1 or 2, whichever way `up` points along it
    MoverSettings default_mover;
    ThreadPool *pool;       // NULL for one thread
    WorkerContext *workers; // one for each thread but the calling one

    ItemId id_capacity;
    ItemId first_to_remove;    // see thud_world_remove_later
    size_t unverified_changes; // see verify.h
    Allocator allocator;       // for the calling thread only

    Layer layers[MAX_LAYERS]; // state too
    Indexes indexes;
    QueryContext context; // the calling thread's

    LayerNames layer_names;                            // a name is never forgotten
    ShapeInstance *recent_instances[RECENT_INSTANCES]; // not owned
    SpinLock recent_lock;                              // for a snapshot may be freed on any thread
} World;

typedef enum GridAxes { AXES_XZ, AXES_XY, AXES_XYZ } GridAxes;

typedef struct WorldOptions {
    UpAxis up;
    GridAxes axes;
    double cell_size[3]; // for each of the axes; at least MIN_CELL_SIZE
    double margin;
} WorldOptions;

// Allocates nothing. The world must then stay at this address.
void thud_world_init(World *world, Allocator *allocator, const WorldOptions *options);

// At most once, before the first query. `group` is as for thud_pool_create.
Status thud_world_use_threads(World *world, int threads, PoolGroup *group);
// Leaves an empty world that holds no memory.
void thud_world_destroy(World *world);

// All that can be set on an item.
typedef struct ItemSpec {
    InstanceSpec instance;
    Vec3 position;
    int layer;
    bool is_sensor;
    unsigned given; // GivenOption bits; `facing`, `eye` and `is_solid` count only if given
    Vec3 facing;
    double eye;
    bool is_eye_lowered;
    bool is_solid;
    uint32_t material;
    LayerMask reports;
    MoverSettings mover;
} ItemSpec;

ItemSpec thud_world_default_spec(const World *world, const Shape *shape);

// Its shape is borrowed from the item.
ItemSpec thud_world_item_spec(const World *world, ItemId id);

// The id that the next thud_world_add will give.
static inline ItemId world_next_id(const World *world) {
    return world->free_id ? world->free_id : world->id_limit;
}

extern const char thud_not_closed_refusal[];

// In these, STATUS_BAD_INPUT comes with `*refusal`: thud_not_closed_refusal for a surface that
// cannot be solid, or else why the shape cannot take the scale.
Status thud_world_add(World *world, const ItemSpec *spec, const char **refusal);
Status thud_world_configure(World *world, ItemId id, const ItemSpec *spec, const char **refusal);

// `origin` may be NULL, to keep the item's.
Status thud_world_set_shape(World *world, ItemId id, const Shape *shape, const Vec3 *origin,
                            const char **refusal);

// The item's shape as thud_world_set_shape would leave it. It borrows `shape`'s geometry.
Status thud_world_try_shape(const World *world, ItemId id, const Shape *shape, Shape *placed,
                            const char **refusal);
Status thud_world_set_rotation(World *world, ItemId id, Quat rotation);

static inline void world_set_facing(World *world, ItemId id, Vec3 unit_direction) {
    world->items[id].facing = unit_direction;
    world->items[id].given |= GIVEN_FACING;
}

void thud_world_remove(World *world, ItemId id);

// For a removal while a filter's test runs: lists the item, once, for the caller of the outermost
// query to take with thud_world_next_removal, which gives NO_ITEM when none is left.
void thud_world_remove_later(World *world, ItemId id);
ItemId thud_world_next_removal(World *world);

// A removed item's id is not given out again while it has pins.
static inline void world_pin(World *world, ItemId id) {
    world->items[id].pins++;
}

// True if that freed the id.
bool thud_world_unpin(World *world, ItemId id);

static inline bool world_has(const World *world, ItemId id) {
    return id != NO_ITEM && id < world->id_limit && world->proxies[id].flags & ITEM_PRESENT;
}

static inline ItemHandle world_handle(const World *world, ItemId id) {
    return (ItemHandle){id, world->proxies[id].generation};
}

ALWAYS_INLINE const MoverSettings *world_mover(const World *world, ItemId id) {
    return world->movers ? &world->movers[id] : &world->default_mover;
}

// Gives every item the default settings, in a world that has `movers`.
static inline void world_reset_movers(World *world) {
    for (ItemId id = 0; id < world->id_limit; id++)
        world->movers[id] = world->default_mover;
}

// NO_ITEM once the item has been removed.
static inline ItemId world_resolve(const World *world, ItemHandle handle) {
    bool is_there =
        world_has(world, handle.id) && world->proxies[handle.id].generation == handle.generation;
    return is_there ? handle.id : NO_ITEM;
}

// Tells the indexes that an item's position, bounds or likeness have changed.
ALWAYS_INLINE void world_note_change(World *world, ItemId id) {
    journal_add(&world->indexes.layers[world->proxies[id].layer], id);
}

// Whether it is no character itself, and may block one.
ALWAYS_INLINE bool world_is_obstacle(const World *world, ItemId id) {
    const ItemProxy *proxy = &world->proxies[id];
    return world->characters.blocked_by >> proxy->layer & 1 &&
           !(proxy->flags & (ITEM_CHARACTER | ITEM_SENSOR));
}

void thud_characters_list_movement(World *world, ItemId id);

// Comes before a change of pose: see notices.h.
ALWAYS_INLINE void world_note_movement(World *world, ItemId id) {
    if (world_is_obstacle(world, id) && !(world->proxies[id].flags & ITEM_MOVED))
        thud_characters_list_movement(world, id);
}

// Changes the position and nothing else. `position` passes vec3_is_coordinate, here and below.
ALWAYS_INLINE void world_place(World *world, ItemId id, Vec3 position) {
    ItemProxy *proxy = &world->proxies[id];
    if (vec3_equal(proxy->position, position))
        return;
    world_note_movement(world, id);
    if (proxy->flags & ITEM_SENSOR)
        thud_trail_note_drift(world, id, position);
    proxy->position = position;
    world_note_change(world, id);
    uint64_t cell = cell_key(grid_cell(&world->indexes.grid, position));
    if (cell != proxy->cell || cell != proxy->filed_cell)
        world->indexes.refiles += thud_grid_update(&world->indexes.grid, world->proxies, id, cell);
}

// For a mover's step, which passes through the space between. Keeps the item's ground.
ALWAYS_INLINE void world_move(World *world, ItemId id, Vec3 position) {
    if (world->trail.layers >> world->proxies[id].layer & 1)
        thud_trail_note_step(world, id, position);
    world_place(world, id, position);
}

// Clears the item's ground, and has its next step look for a wall around it.
ALWAYS_INLINE void world_set_position(World *world, ItemId id, Vec3 position) {
    world->proxies[id].flags &= (uint8_t) ~(ITEM_GROUNDED | ITEM_SETTLED);
    world_place(world, id, position);
}

void thud_world_set_positions(World *world, const ItemId *ids, const Points *positions);

// The item's shape where it now stands: borrowed, or else built in `storage`. Good until the item
// is changed.
static inline const Shape *world_shape(const World *world, ItemId id, Shape *storage) {
    return thud_instance_shape_at(world->proxies[id].instance, world->proxies[id].position,
                                  storage);
}

// For a script: it also has a turn that the shape ignores. It borrows the item's geometry.
Shape thud_world_item_shape(const World *world, ItemId id);

static inline bool world_is_convex(const World *world, ItemId id) {
    return world->proxies[id].instance->shape.kind->family == FAMILY_CONVEX;
}

// Counts from 1, in order of adding.
static inline uint64_t world_order(const World *world, ItemId id) {
    return proxy_order(&world->proxies[id]);
}

static inline bool world_added_before(const World *world, ItemId a, ItemId b) {
    return world_order(world, a) < world_order(world, b);
}

static inline Vec3 world_up(const World *world) {
    return world->up;
}

size_t thud_world_count_in(const World *world, LayerMask layers);

#endif
