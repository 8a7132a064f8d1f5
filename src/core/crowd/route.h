// An agent's route: the corners of its path, in a list among the crowd's waypoints.
#ifndef THUD_CROWD_ROUTE_H
#define THUD_CROWD_ROUTE_H

#include "crowd/crowd.h"
#include "navigation/path.h"

// Puts the agent in the queue for a route, unless it is there or the crowd has no navmesh.
Status thud_route_request(const World *world, Crowd *crowd, Agent *agent);

// The agent that made a request, or NULL if that is out of date.
Agent *thud_route_requester(const World *world, const Crowd *crowd, RouteRequest request);

// Takes the requests that are out of date out of the queue.
void thud_route_tidy_queue(const World *world, Crowd *crowd);

// Answers the agent's request with a path of at least two points, the first of which is its place.
Status thud_route_set(Crowd *crowd, Agent *agent, const NavWaypoint *path, size_t count);

void thud_route_drop(CrowdState *state, Agent *agent);

// For a navmesh that has changed. The corners lose their polygons, and the route ends at its next
// link, which may be gone.
void thud_route_outdate(CrowdState *state, const Agent *agent);

#endif
