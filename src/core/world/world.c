#include "world/world.h"

#include "world/characters.h"

void thud_world_init(World *world, Allocator *allocator, const WorldOptions *options) {
    memset(world, 0, sizeof *world);
    world->allocator = thud_allocator_child(allocator);
    world->up_option = options->up;
    world->up = up_axis_turn(options->up, vec3(0, 1, 0));
    world->up_axis = world->up.y != 0 ? 1 : 2;
    world->id_limit = 1;
    world->default_mover = (MoverSettings){.blocked_by = ALL_LAYERS,
                                           .step_height = 0.3,
                                           .max_slope = PI / 4,
                                           .min_ground_cosine = ground_cosine(PI / 4),
                                           .snap = 0.3,
                                           .skin = 0.01,
                                           .max_drop = INFINITY};
    world->context = (QueryContext){.world = world, .allocator = &world->allocator};
    world->indexes.grid = (Grid){.axis_count = options->axes == AXES_XYZ ? 3 : 2,
                                 .axes = {0, options->axes == AXES_XZ ? 2 : 1, 2},
                                 .margin = options->margin};
    memcpy(world->indexes.grid.cell_size, options->cell_size, sizeof options->cell_size);
    world->indexes.forests[BY_BOUNDS].kind = BY_BOUNDS;
    world->indexes.forests[BY_POSITION].kind = BY_POSITION;
}

Status thud_world_use_threads(World *world, int threads, PoolGroup *group) {
    ASSERT(!world->pool);
    if (threads == 1)
        return STATUS_OK;
    WorkerContext *workers =
        thud_memory_allocate_zeroed(&world->allocator, (size_t)threads - 1, sizeof *workers);
    ThreadPool *pool = workers ? thud_pool_create(&world->allocator, threads, group) : NULL;
    if (!pool) {
        thud_memory_free(&world->allocator, workers);
        return STATUS_NO_MEMORY;
    }
    for (int thread = 1; thread < threads; thread++)
        workers[thread - 1].context =
            (QueryContext){world, thud_pool_allocator(pool, NULL), .thread = thread};
    world->pool = pool;
    world->workers = workers;
    return STATUS_OK;
}

static void free_contexts(World *world) {
    thud_context_free(&world->context);
    for (int thread = 1; thread < thud_pool_threads(world->pool); thread++)
        thud_context_free(&world->workers[thread - 1].context);
    thud_pool_destroy(world->pool);
    thud_memory_free(&world->allocator, world->workers);
}

void thud_world_destroy(World *world) {
    Allocator *allocator = &world->allocator;
    // A collector may run this on any thread, while the one that used the world changes a shape.
    for (ItemId id = 1; id < world->id_limit; id++)
        thud_instance_stop_watching(world->proxies[id].instance);
    for (int slot = 0; slot < PART_SLOTS; slot++)
        shared_release(world->parts[slot]);
    free_contexts(world);
    thud_indexes_free(&world->indexes, allocator);
    thud_characters_free(world);
    for (ItemId id = 1; id < world->id_limit; id++)
        shared_release(world->proxies[id].instance);
    for (int i = 0; i < MAX_LAYERS; i++)
        array_free(allocator, &world->layers[i].members);
    thud_layers_truncate(&world->layer_names, allocator, 0);
    array_free(allocator, &world->trail.steps);
    thud_memory_free(allocator, world->proxies);
    thud_memory_free(allocator, world->items);
    thud_memory_free(allocator, world->movers);

    // The allocator stays, for a query whose filter destroyed the world still frees its memo.
    Allocator kept = *allocator;
    memset(world, 0, sizeof *world);
    world->allocator = kept;
    world->context = (QueryContext){.world = world, .allocator = allocator};
}

size_t thud_world_count_in(const World *world, LayerMask layers) {
    size_t count = 0;
    for (LayerMask left = layers & world->occupied_layers; left; left &= left - 1)
        count += world->layers[lowest_bit(left)].members.count;
    return count;
}
