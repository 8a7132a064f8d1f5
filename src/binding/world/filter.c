#include "binding/world/filter.h"

#include "binding/options.h"
#include "binding/world/layers.h"

static FilterArgument read_table(lua_State *L, int index, Place place) {
    static const char *const keys[] = {"layers", "ignore", "sensors", "test", NULL};
    Options options = value_options(L, index, place, keys);
    FilterArgument filter = {.place = place};
    filter.meets_sensors = options_boolean(&options, "sensors", false);
    if (options_push(&options, "layers"))
        filter.layers = top_layer_list(L, options_place(&options, "layers"));
    if (options_push(&options, "ignore"))
        filter.ignore = lua_gettop(L);
    if (options_push(&options, "test")) {
        filter.test = lua_gettop(L);
        if (!lua_isfunction(L, filter.test))
            raise_expected(L, options_place(&options, "test"), filter.test, "a function");
    }
    return filter;
}

FilterArgument value_filter(lua_State *L, int index, Place place) {
    index = absolute_index(L, index);
    switch (lua_type(L, index)) {
    case LUA_TSTRING:
        return (FilterArgument){place, .layers = value_text(L, index, place)};
    case LUA_TFUNCTION:
        return (FilterArgument){place, .test = index};
    case LUA_TTABLE:
        return read_table(L, index, place);
    default:
        raise_expected(L, place, index, "layer names, a function or a table");
    }
}

// lua_pcall stops errors and yields alike, so the core's frames are never jumped over.
// Every failure is STATUS_BAD_INPUT, and world_check tells them apart.
static Status run_test(void *context, ItemId id, bool *is_accepted) {
    const FilterArgument *argument = context;
    WorldCall *call = argument->call;
    int *depth = world_object(call->world)->filter_depth;
    call->is_too_deep = *depth >= MAX_FILTER_DEPTH;
    if (call->is_too_deep)
        return STATUS_BAD_INPUT;
    lua_pushvalue(call->L, argument->test);
    push_item(call, id);
    ++*depth;
    call->has_error = lua_pcall(call->L, 1, 1, 0) != 0;
    --*depth;
    if (call->has_error || world_is_finalised(call->world))
        return STATUS_BAD_INPUT;
    *is_accepted = lua_toboolean(call->L, -1);
    lua_pop(call->L, 1);
    return STATUS_OK;
}

bool filter_resolve_layers(World *world, const FilterArgument *argument, Filter *filter,
                           Text *culprit) {
    LayerSet set = {ALL_LAYERS, 0};
    if (argument->layers.start &&
        layers_parse(&world->layer_names, NULL, argument->layers, &set, culprit) != STATUS_OK)
        return false;
    *filter =
        (Filter){set.matched, .sensor_layers = argument->meets_sensors ? ALL_LAYERS : set.named};
    return true;
}

Filter filter_resolve(WorldCall *call, FilterArgument *argument) {
    Filter filter;
    Text culprit;
    if (!filter_resolve_layers(call->world, argument, &filter, &culprit))
        raise_bad_layer(call->L, argument->place, STATUS_BAD_INPUT, culprit);
    if (argument->ignore)
        filter.ignore = find_item(call, argument->ignore);
    if (argument->test) {
        argument->call = call;
        filter.test = run_test;
        filter.context = argument;
    }
    return filter;
}

void filter_share_test(const WorldCall *call, const Filter *first, Filter *second) {
    const FilterArgument *a = first->context, *b = second->context;
    if (a && b && lua_rawequal(call->L, a->test, b->test))
        second->context = first->context;
}
