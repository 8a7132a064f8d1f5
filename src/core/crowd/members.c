// The world's part that knows which crowds have agents, and which crowd each item is in.
#include "crowd/finder.h"
#include "crowd/route.h"
#include "move/move.h"
#include "sense/events.h"

typedef struct Membership {
    Crowd *crowd; // or NULL
    uint32_t agent;
} Membership;

typedef struct Crowds {
    WorldPart part;
    ARRAY(Crowd *) active;     // owned
    ARRAY(Membership) members; // by ItemId, as far as any has been an agent
    ARRAY(Finder) finders;     // by thread; no part of the state
} Crowds;

// NULL until an agent has been added.
static Crowds *crowds_of(const World *world) {
    return (Crowds *)world->parts[PART_CROWDS];
}

static void release_crowd(Shared *shared) {
    Crowd *crowd = (Crowd *)shared;
    array_free(shared->allocator, &crowd->state.agents);
    array_free(shared->allocator, &crowd->state.waypoints);
    array_free(shared->allocator, &crowd->state.requests);
    array_free(shared->allocator, &crowd->state.sighted);
    shared_release(crowd->scratch);
    shared_release(crowd->options.mesh);
}

Crowd *thud_crowd_create(Allocator *allocator, const CrowdOptions *options) {
    Crowd *crowd = shared_create(allocator, sizeof *crowd, release_crowd);
    if (crowd) {
        crowd->options = *options;
        shared_retain(options->mesh);
    }
    return crowd;
}

static void release_crowds(Shared *shared) {
    Crowds *crowds = (Crowds *)shared;
    for (size_t i = 0; i < crowds->active.count; i++)
        shared_release(crowds->active.items[i]);
    array_free(shared->allocator, &crowds->active);
    array_free(shared->allocator, &crowds->members);
    for (size_t i = 0; i < crowds->finders.count; i++) {
        Finder *finder = &crowds->finders.items[i];
        array_free(finder->search.allocator, &finder->paths);
        nav_query_free(&finder->query);
        thud_nav_search_free(&finder->search);
    }
    array_free(shared->allocator, &crowds->finders);
}

Finder *thud_crowd_finders(World *world) {
    Crowds *crowds = crowds_of(world);
    size_t threads = (size_t)thud_pool_threads(world->pool);
    if (!array_reserve(&world->allocator, &crowds->finders, threads))
        return NULL;
    Allocator *allocator = thud_pool_allocator(world->pool, &world->allocator);
    while (crowds->finders.count < threads)
        crowds->finders.items[crowds->finders.count++] =
            (Finder){.query.allocator = allocator, .search.allocator = allocator};
    return crowds->finders.items;
}

static void copy_crowd_state(CrowdState *state, StateCopy *copy) {
    state_copy_array(copy, &state->agents);
    state_copy_array(copy, &state->waypoints);
    state_copy_array(copy, &state->requests);
    state_copy_array(copy, &state->sighted);
    state_copy_value(copy, state->free_waypoint);
    state_copy_value(copy, state->last_ticket);
    state_copy_value(copy, state->search_debt);
    state_copy_value(copy, state->revision);
    state_copy_value(copy, state->has_news);
}

static void empty_crowd(Crowds *crowds, Crowd *crowd) {
    CrowdState *state = &crowd->state;
    for (size_t i = 0; i < state->agents.count; i++)
        crowds->members.items[state->agents.items[i].id] = (Membership){0};
    copy_crowd_state(state, &(StateCopy){.mode = COPY_CLEAR});
    shared_release(crowd);
}

// A snapshot holds the crowds that had agents. Any other has none once it is restored.
static void copy_crowds(World *world, StateCopy *copy) {
    Crowds *crowds = crowds_of(world);
    bool restores = copy->mode == COPY_RESTORE || copy->mode == COPY_CLEAR;
    for (size_t i = 0; i < crowds->active.count && restores; i++)
        empty_crowd(crowds, crowds->active.items[i]);
    // NOLINTNEXTLINE(bugprone-sizeof-expression): it is an array of pointers
    state_copy_array(copy, &crowds->active);
    for (size_t i = 0; i < crowds->active.count; i++) {
        Crowd *crowd = crowds->active.items[i];
        state_copy_hold(copy, &crowd->shared);
        copy_crowd_state(&crowd->state, copy);
        if (!restores)
            continue;
        shared_retain(crowd);
        for (uint32_t j = 0; j < crowd->state.agents.count; j++)
            crowds->members.items[crowd->state.agents.items[j].id] = (Membership){crowd, j};
    }
}

static const PartKind crowds_kind = {.before_remove = thud_crowd_remove, .copy_state = copy_crowds};

static Status reserve_member(World *world, ItemId id) {
    if (!crowds_of(world)) {
        WorldPart *part = shared_create(&world->allocator, sizeof(Crowds), release_crowds);
        if (!part)
            return STATUS_NO_MEMORY;
        part->kind = &crowds_kind;
        world->parts[PART_CROWDS] = part;
    }
    Crowds *crowds = crowds_of(world);
    // NOLINTNEXTLINE(bugprone-sizeof-expression): it is an array of pointers
    if (!array_reserve(&world->allocator, &crowds->active, crowds->active.count + 1) ||
        !array_reserve(&world->allocator, &crowds->members, (size_t)id + 1))
        return STATUS_NO_MEMORY;
    while (crowds->members.count <= id)
        crowds->members.items[crowds->members.count++] = (Membership){0};
    return STATUS_OK;
}

Status thud_crowd_add(World *world, Crowd *crowd, ItemId id, AgentSettings settings) {
    ASSERT(world_is_convex(world, id) && !thud_crowd_of(world, id));
    CrowdState *state = &crowd->state;
    TRY(reserve_member(world, id));
    TRY(thud_move_prepare(world, 1, NO_ITEM));
    Agent agent = {id, .settings = settings, .position = world->proxies[id].position};
    if (!array_push(crowd->shared.allocator, &state->agents, agent))
        return STATUS_NO_MEMORY;
    move_enlist(world, id);
    Crowds *crowds = crowds_of(world);
    crowds->members.items[id] = (Membership){crowd, (uint32_t)state->agents.count - 1};
    if (state->agents.count == 1)
        crowds->active.items[crowds->active.count++] = shared_retain(crowd);
    return STATUS_OK;
}

static void retire(Crowds *crowds, Crowd *crowd) {
    size_t at = 0;
    while (crowds->active.items[at] != crowd)
        at++;
    crowds->active.items[at] = crowds->active.items[--crowds->active.count];
    empty_crowd(crowds, crowd);
}

void thud_crowd_remove(World *world, ItemId id) {
    Crowd *crowd = thud_crowd_of(world, id);
    if (!crowd)
        return;
    Crowds *crowds = crowds_of(world);
    Agent *agent = thud_agent_of(world, id);
    thud_route_drop(&crowd->state, agent);
    *agent = crowd->state.agents.items[--crowd->state.agents.count];
    crowds->members.items[agent->id] = crowds->members.items[id];
    crowds->members.items[id] = (Membership){0};
    if (crowd->state.agents.count == 0)
        retire(crowds, crowd);
}

Crowd *thud_crowd_of(const World *world, ItemId id) {
    const Crowds *crowds = crowds_of(world);
    return crowds && id < crowds->members.count ? crowds->members.items[id].crowd : NULL;
}

Agent *thud_agent_of(const World *world, ItemId id) {
    Crowd *crowd = thud_crowd_of(world, id);
    return crowd ? &crowd->state.agents.items[crowds_of(world)->members.items[id].agent] : NULL;
}

// Lists the agents that have events to raise, in order of adding.
static Status list_news(World *world, size_t *event_count) {
    const Crowds *crowds = crowds_of(world);
    found_begin(&world->context);
    for (size_t i = 0; i < crowds->active.count; i++) {
        const CrowdState *state = &crowds->active.items[i]->state;
        for (size_t j = 0; j < state->agents.count && state->has_news; j++) {
            const Agent *agent = &state->agents.items[j];
            *event_count += (size_t)agent->arrivals + agent->failures;
            if (agent->arrivals || agent->failures)
                TRY(found_add(&world->context, found_in_order(world, agent->id)));
        }
    }
    return thud_found_sort(&world->context, 0);
}

Status thud_crowds_raise_events(World *world) {
    const Crowds *crowds = crowds_of(world);
    if (!crowds || crowds->active.count == 0 || thud_events_have_backlog(world))
        return STATUS_OK;
    size_t event_count = 0;
    TRY(list_news(world, &event_count));
    TRY(thud_events_reserve(world, event_count));
    FoundList news = found_list(&world->context);
    for (size_t i = 0; i < news.count; i++)
        for (Agent *agent = thud_agent_of(world, news.entries[i].id); agent->arrivals;
             agent->arrivals--)
            thud_events_raise(world, EVENT_ARRIVED, agent->id);
    for (size_t i = 0; i < news.count; i++)
        for (Agent *agent = thud_agent_of(world, news.entries[i].id); agent->failures;
             agent->failures--)
            thud_events_raise(world, EVENT_UNREACHABLE, agent->id);
    for (size_t i = 0; i < crowds->active.count; i++)
        crowds->active.items[i]->state.has_news = false;
    return STATUS_OK;
}
