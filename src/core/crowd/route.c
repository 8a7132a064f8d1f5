#include "crowd/route.h"

Agent *thud_route_requester(const World *world, const Crowd *crowd, RouteRequest request) {
    Agent *agent =
        thud_crowd_of(world, request.id) == crowd ? thud_agent_of(world, request.id) : NULL;
    return agent && agent->ticket == request.ticket ? agent : NULL;
}

void thud_route_tidy_queue(const World *world, Crowd *crowd) {
    RouteRequest *requests = crowd->state.requests.items;
    size_t kept = 0;
    for (size_t i = 0; i < crowd->state.requests.count; i++)
        if (thud_route_requester(world, crowd, requests[i]))
            requests[kept++] = requests[i];
    crowd->state.requests.count = kept;
}

Status thud_route_request(const World *world, Crowd *crowd, Agent *agent) {
    CrowdState *state = &crowd->state;
    if (crowd->options.mesh && !agent->ticket) {
        if (state->requests.count > 2 * state->agents.count)
            thud_route_tidy_queue(world, crowd);
        if (!array_push(crowd->shared.allocator, &state->requests,
                        (RouteRequest){agent->id, state->last_ticket + 1}))
            return STATUS_NO_MEMORY;
        agent->ticket = ++state->last_ticket;
    }
    agent->needs_route = false;
    return STATUS_OK;
}

static void free_waypoints(CrowdState *state, uint32_t *list) {
    while (*list) {
        Waypoint *first = &state->waypoints.items[*list];
        uint32_t next = first->next;
        first->next = state->free_waypoint;
        state->free_waypoint = *list;
        *list = next;
    }
}

void thud_route_drop(CrowdState *state, Agent *agent) {
    free_waypoints(state, &agent->route);
    agent->waypoint = 0;
}

void thud_route_outdate(CrowdState *state, const Agent *agent) {
    for (uint32_t at = agent->waypoint; at; at = state->waypoints.items[at].next) {
        Waypoint *corner = &state->waypoints.items[at];
        corner->point.polygon = NAV_NONE;
        if (corner->starts_link) {
            free_waypoints(state, &corner->next);
            *corner = (Waypoint){.point = corner->point};
        }
    }
}

// There is room for one more.
static uint32_t add_waypoint(CrowdState *state, Waypoint waypoint) {
    uint32_t index = state->free_waypoint;
    if (index)
        state->free_waypoint = state->waypoints.items[index].next;
    else
        index = (uint32_t)state->waypoints.count++;
    state->waypoints.items[index] = waypoint;
    return index;
}

Status thud_route_set(Crowd *crowd, Agent *agent, const NavWaypoint *path, size_t count) {
    ASSERT(count >= 2);
    CrowdState *state = &crowd->state;
    size_t most = state->waypoints.count + count + 1;
    if (most > UINT32_MAX || !array_reserve(crowd->shared.allocator, &state->waypoints, most))
        return STATUS_NO_MEMORY;
    if (state->waypoints.count == 0)
        state->waypoints.items[state->waypoints.count++] = (Waypoint){0};
    thud_route_drop(state, agent);
    double rest = 0;
    for (size_t i = count, first = path[0].starts_link ? 0 : 1; i-- > first;) {
        Flat at = path[i].point.at;
        int8_t turn = 0;
        if (i + 1 < count) {
            Flat next = path[i + 1].point.at;
            rest += flat_distance(at, next) * crowd->options.mesh->unit;
            if (i > 0 && !path[i].starts_link)
                turn = flat_side(path[i - 1].point.at, at, next) > 0 ? 1 : -1;
        }
        agent->route = add_waypoint(
            state, (Waypoint){path[i].point, (float)rest, agent->route, turn, path[i].starts_link});
    }
    agent->waypoint = agent->route;
    agent->ticket = 0;
    return STATUS_OK;
}
