// world:walk and world:slide.
#include "binding/module.h"
#include "binding/world/world.h"
#include "move/walk.h"

typedef Status Mover(World *world, ItemId id, Vec3 motion, MoveResult *result);

static int move_with(lua_State *L, Mover *mover) {
    Args args = world_args(L);
    Place item = args_take(&args, "item");
    Vec3 motion = args_point(&args, "motion");
    WorldCall call = world_begin_change(L);
    MoveResult result;
    Status status = mover(call.world, check_mover(&call, item), motion, &result);
    if (status == STATUS_TOO_LARGE)
        raise_at(L, item, "more than %d triangles and solids are within its reach", MAX_OBSTACLES);
    world_check(&call, status);
    return push_move_result(&call, &result);
}

static int walk(lua_State *L) {
    return move_with(L, world_walk);
}

static int slide(lua_State *L) {
    return move_with(L, world_slide);
}

void open_movers(lua_State *L) {
    static const luaL_Reg methods[] = {{"walk", walk}, {"slide", slide}, {NULL, NULL}};
    class_push_methods(L, &world_type);
    set_functions(L, methods);
    lua_pop(L, 1);
}
