#include "crowd/obstacles.h"

#include "crowd/neighbours.h"
#include "query/queries.h"

// An agent keeps the nearest of these.
enum { MOST_PER_AGENT = 4 };

typedef struct Listing {
    const CrowdStep *step;
    Shape shape;
    Flat velocity;
} Listing;

// A round shape that stands upright is the same disc from every side.
static bool is_round(const World *world, const Shape *shape) {
    Flat lean = crowd_flatten(world, shape->extent);
    return shape->radius > 0 && flat_length(lean) <= shape->radius / 16;
}

static double gap_between(const Disc *a, const Disc *b) {
    return flat_distance(a->at, b->at) - a->radius - b->radius;
}

static Status add_to_list(const CrowdStep *step, uint32_t index, Disc obstacle) {
    CrowdScratch *scratch = step->scratch;
    Disc *discs = scratch->discs.items, *farthest = NULL;
    int count = 0;
    for (uint32_t i = discs[index].next_obstacle; i != NO_DISC; i = discs[i].next_obstacle, count++)
        if (!farthest ||
            gap_between(&discs[index], &discs[i]) > gap_between(&discs[index], farthest))
            farthest = &discs[i];
    if (farthest && count == MOST_PER_AGENT) {
        obstacle.next_obstacle = farthest->next_obstacle;
        if (gap_between(&discs[index], &obstacle) < gap_between(&discs[index], farthest))
            *farthest = obstacle;
        return STATUS_OK;
    }
    obstacle.next_obstacle = discs[index].next_obstacle;
    if (!array_push(scratch->shared.allocator, &scratch->discs, obstacle))
        return STATUS_NO_MEMORY;
    scratch->discs.items[index].next_obstacle = (uint32_t)scratch->discs.count - 1;
    return STATUS_OK;
}

static Status show_to_agent(void *data, uint32_t index) {
    const Listing *listing = data;
    const CrowdStep *step = listing->step;
    const World *world = step->world;
    const Disc *agent = &step->scratch->discs.items[index];
    double range = neighbour_range(&step->scratch->grid);
    Vec3 middle = crowd_unflatten(world, agent->at, (agent->bottom + agent->top) / 2.0), closest;
    if (thud_shape_closest_point(&listing->shape, middle, &closest) >
        range + agent->top - agent->bottom)
        return STATUS_OK;

    // What it can step over or pass under is not in its way.
    const Agent *own = &step->crowd->state.agents.items[agent->agent];
    double height = vec3_dot(closest, world_up(world));
    double step_height =
        min_of(world_mover(world, own->id)->step_height, (agent->top - agent->bottom) / 4);
    if (height < agent->bottom + step_height || height > agent->top)
        return STATUS_OK;
    Disc obstacle = {
        crowd_flatten(world, closest),           .agent = NO_AGENT,
        .velocity = listing->velocity,           .wish = listing->velocity,
        .heading = flat_unit(listing->velocity), .speed = (float)flat_length(listing->velocity)};
    if (is_round(world, &listing->shape)) {
        obstacle.at = crowd_flatten(world, listing->shape.position);
        obstacle.radius = (float)listing->shape.radius;
    } else if (flat_equal(obstacle.at, agent->at)) {
        // From inside, the way out is away from its middle.
        Flat inward = flat_unit(flat_sub(crowd_flatten(world, listing->shape.position), agent->at));
        obstacle.at = flat_add_scaled(agent->at, inward, agent->radius / 16.0);
    }
    return gap_between(agent, &obstacle) < range ? add_to_list(step, index, obstacle) : STATUS_OK;
}

static Status show_to_agents(const CrowdStep *step, ItemId id, Flat velocity) {
    const World *world = step->world;
    Shape storage;
    Listing listing = {step, *world_shape(world, id, &storage), velocity};
    const ItemProxy *proxy = &world->proxies[id];
    Aabb bounds = aabb_expand(aabb_translate(proxy->instance->extent, proxy->position),
                              neighbour_range(&step->scratch->grid));
    Flat a = crowd_flatten(world, bounds.min), b = crowd_flatten(world, bounds.max);
    return thud_visit_discs(step, flat(min_of(a.x, b.x), min_of(a.z, b.z)),
                            flat(max_of(a.x, b.x), max_of(a.z, b.z)), show_to_agent, &listing);
}

Status thud_list_obstacles(const CrowdStep *step, QueryContext *context) {
    const World *world = step->world;
    CrowdScratch *scratch = step->scratch;
    const CrowdState *state = &step->crowd->state;
    scratch->sighted.count = 0;
    if (!step->crowd->options.avoid)
        return STATUS_OK;
    Filter filter = filter_of_layers(step->crowd->options.avoid);
    FoundList items;
    TRY(thud_query_items(context, &filter, &items));
    for (size_t i = 0, last = 0; i < items.count; i++) {
        ItemId id = items.entries[i].id;
        if (thud_crowd_of(world, id) == step->crowd)
            continue;
        Sighted now = {world_order(world, id), world->proxies[id].position};
        while (last < state->sighted.count && state->sighted.items[last].order < now.order)
            last++;
        Flat velocity = {0, 0};
        if (last < state->sighted.count && state->sighted.items[last].order == now.order)
            velocity = flat_scale(
                crowd_flatten(world, vec3_sub(now.position, state->sighted.items[last].position)),
                1 / step->elapsed);
        if (!array_push(scratch->shared.allocator, &scratch->sighted, now))
            return STATUS_NO_MEMORY;
        TRY(show_to_agents(step, id, velocity));
    }
    return STATUS_OK;
}
