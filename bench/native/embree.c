// Embree, in robust mode and on one thread, behind the same Lua calls as a thud mesh.
#include <math.h>
#include <string.h>

#include <embree3/rtcore.h>

#include "peer.h"

typedef struct Mesh {
    RTCScene scene;
    RTCDevice device;
    double bytes;
} Mesh;

static bool count_bytes(void *mesh, ssize_t bytes, bool is_after) {
    (void)is_after;
    ((Mesh *)mesh)->bytes += (double)bytes;
    return true;
}

static void attach_triangles(lua_State *L, const Mesh *mesh, enum RTCBuildQuality quality) {
    size_t size, index_count = raw_length(L, 2), stride = 3 * sizeof(float);
    const char *vertices = lua_tolstring(L, 1, &size);
    RTCGeometry geometry = rtcNewGeometry(mesh->device, RTC_GEOMETRY_TYPE_TRIANGLE);
    memcpy(rtcSetNewGeometryBuffer(geometry, RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT3, stride,
                                   size / stride),
           vertices, size);
    unsigned *indices = rtcSetNewGeometryBuffer(geometry, RTC_BUFFER_TYPE_INDEX, 0,
                                                RTC_FORMAT_UINT3, stride, index_count / 3);
    for (size_t i = 0; i < index_count; i++) {
        lua_rawgeti(L, 2, (int)i + 1);
        indices[i] = (unsigned)lua_tointeger(L, -1) - 1;
        lua_pop(L, 1);
    }
    rtcSetGeometryBuildQuality(geometry, quality);
    rtcCommitGeometry(geometry);
    rtcAttachGeometry(mesh->scene, geometry);
    rtcReleaseGeometry(geometry);
}

// new(packed vertices, indices, "medium", "high", "low" or "compact")
static int mesh_new(lua_State *L) {
    static const char *const settings[] = {"medium", "high", "low", "compact", NULL};
    static const enum RTCBuildQuality qualities[] = {RTC_BUILD_QUALITY_MEDIUM,
                                                     RTC_BUILD_QUALITY_HIGH, RTC_BUILD_QUALITY_LOW,
                                                     RTC_BUILD_QUALITY_MEDIUM};
    enum { COMPACT = 3 };
    luaL_checktype(L, 1, LUA_TSTRING);
    luaL_checktype(L, 2, LUA_TTABLE);
    int setting = luaL_checkoption(L, 3, NULL, settings);
    Mesh *mesh = lua_newuserdata(L, sizeof *mesh);
    *mesh = (Mesh){.device = rtcNewDevice("threads=1")};
    if (!mesh->device)
        return luaL_error(L, "Embree could not start");
    rtcSetDeviceMemoryMonitorFunction(mesh->device, count_bytes, mesh);
    mesh->scene = rtcNewScene(mesh->device);
    lua_pushvalue(L, lua_upvalueindex(1));
    lua_setmetatable(L, -2);
    rtcSetSceneFlags(mesh->scene,
                     RTC_SCENE_FLAG_ROBUST | (setting == COMPACT ? RTC_SCENE_FLAG_COMPACT : 0));
    rtcSetSceneBuildQuality(mesh->scene, qualities[setting]);
    attach_triangles(L, mesh, qualities[setting]);
    rtcCommitScene(mesh->scene);
    if (rtcGetDeviceError(mesh->device) != RTC_ERROR_NONE)
        return luaL_error(L, "Embree could not build the mesh");
    return 1;
}

static int mesh_free(lua_State *L) {
    Mesh *mesh = peer_self(L);
    rtcReleaseScene(mesh->scene);
    rtcReleaseDevice(mesh->device);
    return 0;
}

static int mesh_bytes(lua_State *L) {
    lua_pushnumber(L, ((Mesh *)peer_self(L))->bytes);
    return 1;
}

static inline void aim(struct RTCRayHit *query, const float *origin, const float *direction,
                       float max) {
    query->ray = (struct RTCRay){.org_x = origin[0],
                                 .org_y = origin[1],
                                 .org_z = origin[2],
                                 .dir_x = direction[0],
                                 .dir_y = direction[1],
                                 .dir_z = direction[2],
                                 .tfar = max,
                                 .mask = ~0U};
    query->hit.geomID = RTC_INVALID_GEOMETRY_ID;
}

static inline bool cast(const Mesh *mesh, const float *origin, const float *direction, float max,
                        struct RTCRayHit *query) {
    struct RTCIntersectContext context;
    rtcInitIntersectContext(&context);
    aim(query, origin, direction, max);
    rtcIntersect1(mesh->scene, &context, query);
    return query->hit.geomID != RTC_INVALID_GEOMETRY_ID;
}

static inline float dot(const float *a, const float *b) {
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

// raycast(x, y, z, dx, dy, dz [, max]) gives distance, x, y, z, nx, ny, nz, triangle.
static int mesh_raycast(lua_State *L) {
    const Mesh *mesh = peer_self(L);
    float origin[3], direction[3];
    for (int i = 0; i < 3; i++) {
        origin[i] = (float)luaL_checknumber(L, 2 + i);
        direction[i] = (float)luaL_checknumber(L, 5 + i);
    }
    float inverse_length = 1 / sqrtf(dot(direction, direction));
    for (int i = 0; i < 3; i++)
        direction[i] *= inverse_length;
    struct RTCRayHit query;
    if (!cast(mesh, origin, direction, (float)luaL_optnumber(L, 8, INFINITY), &query)) {
        lua_pushnil(L);
        return 1;
    }
    float normal[3] = {query.hit.Ng_x, query.hit.Ng_y, query.hit.Ng_z};
    float scale = -copysignf(1 / sqrtf(dot(normal, normal)), dot(normal, direction));
    lua_pushnumber(L, query.ray.tfar);
    for (int i = 0; i < 3; i++)
        lua_pushnumber(L, origin[i] + direction[i] * query.ray.tfar);
    for (int i = 0; i < 3; i++)
        lua_pushnumber(L, normal[i] * scale);
    lua_pushinteger(L, (lua_Integer)query.hit.primID + 1);
    return 8;
}

typedef struct Volley {
    const float *origins, *directions;
    size_t count;
    float max;
    lua_Integer hits;
    double total;
} Volley;

static Volley read_volley(lua_State *L) {
    size_t size, direction_size;
    const float *origins = (const float *)luaL_checklstring(L, 2, &size);
    const float *directions = (const float *)luaL_checklstring(L, 3, &direction_size);
    luaL_argcheck(L, size == direction_size, 3, "one for each origin");
    return (Volley){origins, directions, size / (3 * sizeof(float)), (float)luaL_checknumber(L, 4),
                    0,       0};
}

static inline void tally(Volley *volley, const struct RTCRayHit *query) {
    if (query->hit.geomID != RTC_INVALID_GEOMETRY_ID) {
        volley->hits++;
        volley->total += query->ray.tfar;
    }
}

static int push_tally(lua_State *L, const Volley *volley) {
    lua_pushinteger(L, volley->hits);
    lua_pushnumber(L, volley->total);
    return 2;
}

// loop(packed origins, packed directions, max) gives the number of hits and their total distance,
// in lengths of the direction. It touches no Lua value for each ray.
static int mesh_loop(lua_State *L) {
    const Mesh *mesh = peer_self(L);
    Volley volley = read_volley(L);
    for (size_t i = 0; i < volley.count; i++) {
        struct RTCRayHit query;
        cast(mesh, volley.origins + 3 * i, volley.directions + 3 * i, volley.max, &query);
        tally(&volley, &query);
    }
    return push_tally(L, &volley);
}

// The same through Embree's call for many rays.
static int mesh_stream(lua_State *L) {
    enum { RAYS_A_CALL = 256 };
    const Mesh *mesh = peer_self(L);
    Volley volley = read_volley(L);
    struct RTCIntersectContext context;
    rtcInitIntersectContext(&context);
    for (size_t first = 0; first < volley.count; first += RAYS_A_CALL) {
        struct RTCRayHit queries[RAYS_A_CALL];
        unsigned count = 0;
        for (size_t i = first; i < volley.count && count < RAYS_A_CALL; i++)
            aim(&queries[count++], volley.origins + 3 * i, volley.directions + 3 * i, volley.max);
        rtcIntersect1M(mesh->scene, &context, queries, count, sizeof *queries);
        for (unsigned i = 0; i < count; i++)
            tally(&volley, &queries[i]);
    }
    return push_tally(L, &volley);
}

int luaopen_bench_native_embree(lua_State *L) {
    static const luaL_Reg methods[] = {{"raycast", mesh_raycast}, {"loop", mesh_loop},
                                       {"stream", mesh_stream},   {"bytes", mesh_bytes},
                                       {"__gc", mesh_free},       {NULL, NULL}};
    peer_open(L, mesh_new, methods);
    lua_pushliteral(L, RTC_VERSION_STRING);
    lua_setfield(L, -2, "version");
    return 1;
}
