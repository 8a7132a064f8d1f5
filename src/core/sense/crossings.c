#include "sense/crossings.h"

#include "query/batch.h"
#include "query/cast_search.h"
#include "shape/pairs.h"

enum { STEP_PORTION = 32 };

typedef struct CrossingSearch {
    CastSearch cast;
    ItemId mover;
    Shape body; // at the start of the step
} CrossingSearch;

static bool reports_on(const World *world, ItemId reporter, ItemId other) {
    return world->items[reporter].reports >> world->proxies[other].layer & 1;
}

static Status visit_sensor(Search *search, ItemId id) {
    const CrossingSearch *crossing = (const CrossingSearch *)search;
    QueryContext *context = search->context;
    const World *world = context->world;
    ItemId mover = crossing->mover;
    // A sensor that has gone far itself may have been elsewhere when the step was taken.
    if (!(reports_on(world, mover, id) || reports_on(world, id, mover)) ||
        thud_trail_travel(world, id) > instance_half_width(world->proxies[mover].instance))
        return STATUS_OK;
    Shape storage;
    const Shape *sensor = world_shape(world, id, &storage);
    SweepHit hit;
    context->counters.shapes_tested++;
    if (!thud_shape_intersects(&crossing->body, sensor) &&
        !thud_shape_sweep(&crossing->body, sensor, crossing->cast.direction, GRAZES_STOP, &hit))
        return STATUS_OK;
    if (reports_on(world, mover, id))
        TRY(found_add(context, found_pair(world, mover, id)));
    return reports_on(world, id, mover) ? found_add(context, found_pair(world, id, mover))
                                        : STATUS_OK;
}

static Status search_step(QueryContext *context, ItemId mover, const TrailStep *step) {
    const ShapeInstance *instance = context->world->proxies[mover].instance;
    Filter filter = {trail_sensor_layers(&context->world->trail), .sensor_layers = ALL_LAYERS,
                     .ignore = mover, .needed_flags = ITEM_SENSOR};
    CrossingSearch crossing = {
        thud_cast_search_begin(
            context, &filter, vec3_add(step->from, aabb_center(instance->extent)),
            vec3_sub(step->to, step->from), aabb_half_extents(instance->extent), 1),
        mover, instance->shape};
    shape_set_position(&crossing.body, vec3_add(step->from, instance->offset));
    crossing.cast.search.visit = visit_sensor;
    return thud_search_run(&crossing.cast.search, BY_BOUNDS);
}

static Status search_steps(QueryContext *context, void *data, size_t begin, size_t end) {
    const Trail *trail = data;
    for (size_t i = begin; i < end; i++) {
        const TrailStep *step = &trail->steps.items[i];
        ItemId mover = world_resolve(context->world, step->item);
        if (mover && world_is_convex(context->world, mover))
            TRY(search_step(context, mover, step));
    }
    return STATUS_OK;
}

Status thud_crossings_collect(World *world) {
    Batch batch = {search_steps, &world->trail, world->trail.steps.count, STEP_PORTION,
                   .needs.by_bounds = trail_sensor_layers(&world->trail)};
    return thud_batch_collect(world, &batch, SIZE_MAX);
}
