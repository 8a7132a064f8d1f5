// What the methods of a world share: errors, items and results.
#include <stdio.h>
#include <stdlib.h>

#include "binding/state.h"
#include "binding/world/world.h"

enum { ITEMS_PER_POP = 96, NAME_SIZE = 64 };

void raise_change_in_filter(lua_State *L) {
    luaL_error(L, "cannot change the world inside a filter function; collect the items, and change "
                  "them after the query");
    abort(); // not reached
}

void raise_world_failure(const WorldCall *call, Status status) {
    if (call->has_error)
        lua_error(call->L);
    if (world_is_finalised(call->world))
        luaL_error(call->L, "the world was finalised inside a filter function");
    if (call->is_too_deep)
        luaL_error(call->L, "filter functions nest deeper than the limit of %d", MAX_FILTER_DEPTH);
    check_status(call->L, status);
    abort(); // not reached
}

void raise_unknown_item(lua_State *L, Place place, int index) {
    if (!lua_toboolean(L, index))
        raise_expected(L, place, index, "an item of this world");
    if (lua_type(L, index) == LUA_TSTRING)
        raise_at(L, place, "\"%.40s\" is not in this world", lua_tostring(L, index));
    if (lua_type(L, index) == LUA_TNUMBER)
        raise_at(L, place, "%.14g is not in this world", lua_tonumber(L, index));
    raise_at(L, place, "this %s is not in this world", luaL_typename(L, index));
}

static void check_convex(const WorldCall *call, Place place, ItemId id) {
    if (!world_is_convex(call->world, id))
        raise_at(call->L, place, "only a bounded, convex item can move this way, not a %s",
                 call->world->spots[id].form->shape.kind->name);
}

ItemId check_mover(const WorldCall *call, Place place) {
    ItemId id = check_item(call, place);
    check_convex(call, place, id);
    return id;
}

int push_found_list(const WorldCall *call, int out, FoundList found) {
    List list = list_begin(call->L, out);
    for (size_t i = 0; i < found.count; i++) {
        push_item(call, found.entries[i].id);
        list_add(&list);
        if (found.entries[i].other) {
            push_item(call, found.entries[i].other);
            list_add(&list);
        }
    }
    return list_finish(&list, found.count);
}

int push_move_result(const WorldCall *call, const MoveResult *result) {
    push_xyz(call->L, result->position);
    lua_pushboolean(call->L, result->ground.id != NO_ITEM);
    push_item(call, result->wall.id);
    push_item(call, result->ceiling);
    return 6;
}

void forget_value(const WorldCall *call, ItemId id) {
    lua_pushboolean(call->L, false);
    lua_rawseti(call->L, call->values, (int)id);
}

void unpin_item(const WorldCall *call, ItemId id) {
    if (world_unpin(call->world, id))
        forget_value(call, id);
}

ItemList args_item_list(Args *args, const char *name) {
    lua_State *L = args->L;
    ItemList list = {.place = args_take(args, name)};
    if (!lua_istable(L, list.place.argument))
        raise_expected(L, list.place, list.place.argument, "a list of items");
    list.count = raw_length(L, list.place.argument);
    if (list.count > MAX_ITEMS)
        raise_at(L, list.place, "is longer than the limit of %d items", MAX_ITEMS);
    list.ids = scratch_push(L, list.count, sizeof *list.ids);
    list.buffer = lua_gettop(L);
    return list;
}

Points args_vertex_each(Args *args, const char *name, const ItemList *list) {
    Place place = {args->next, name};
    Points points = args_vertices(args, name);
    if (points.count != list->count)
        raise_at(args->L, place, "has %lu points for %lu items", (unsigned long)points.count,
                 (unsigned long)list->count);
    return points;
}

static Place entry_place(const ItemList *list, size_t index, char name[NAME_SIZE]) {
    (void)snprintf(name, NAME_SIZE, "%s[%lu]", list->place.name, (unsigned long)index + 1);
    return (Place){list->place.argument, name};
}

static NO_RETURN void raise_unknown_entry(lua_State *L, const ItemList *list, size_t index) {
    char name[NAME_SIZE];
    lua_rawgeti(L, list->place.argument, (int)index + 1);
    raise_unknown_item(L, entry_place(list, index, name), lua_gettop(L));
}

void item_list_resolve(const WorldCall *call, const ItemList *list) {
    lua_State *L = call->L;
    int top = lua_gettop(L);
    luaL_checkstack(L, ITEMS_PER_POP + LUA_MINSTACK, NULL);
    for (size_t start = 0; start < list->count; start += ITEMS_PER_POP) {
        size_t end = list->count - start < ITEMS_PER_POP ? list->count : start + ITEMS_PER_POP;
        for (size_t i = start; i < end; i++) {
            lua_rawgeti(L, list->place.argument, (int)i + 1);
            lua_rawget(L, call->ids);
            list->ids[i] = (ItemId)lua_tointeger(L, -1);
            if (UNLIKELY(!list->ids[i]))
                raise_unknown_entry(L, list, i);
        }
        lua_settop(L, top);
    }
}

void item_list_check_movers(const WorldCall *call, const ItemList *list) {
    for (size_t i = 0; i < list->count; i++) {
        char name[NAME_SIZE];
        if (UNLIKELY(!world_is_convex(call->world, list->ids[i])))
            check_convex(call, entry_place(list, i, name), list->ids[i]);
    }
}
