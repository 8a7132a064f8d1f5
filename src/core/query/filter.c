#include "query/filter.h"

#include <stdlib.h>

enum { VERDICT_UNKNOWN, VERDICT_REFUSED, VERDICT_ACCEPTED };

static int compare_ids(const void *first, const void *second) {
    ItemId a = *(const ItemId *)first, b = *(const ItemId *)second;
    return (a > b) - (a < b);
}

void thud_filter_ignore_all(Filter *filter, ItemId *ids, size_t count) {
    if (count > 1)
        qsort(ids, count, sizeof *ids, compare_ids);
    filter->ignored = ids;
    filter->ignored_count = (uint32_t)count;
}

static bool is_scenery(const Filter *filter, const ItemProxy *proxy) {
    return proxy->instance->shape.kind->family != FAMILY_CONVEX ||
           (filter->scenery_layers >> proxy->layer & 1 && !(proxy->flags & ITEM_CHARACTER));
}

bool thud_filter_excepts(const Filter *filter, const ItemProxy *proxy, ItemId id) {
    return (filter->skips_scenery && is_scenery(filter, proxy)) ||
           (filter->newcomer && may_share_wave(filter->newcomer, proxy)) ||
           (filter->ignored_count &&
            bsearch(&id, filter->ignored, filter->ignored_count, sizeof id, compare_ids));
}

Status thud_filter_test(QueryContext *context, const Filter *filter, ItemId id, bool *is_accepted) {
    *is_accepted = true;
    if (!filter->test)
        return STATUS_OK;
    ASSERT(context->thread == 0);
    size_t base = found_suspend(context);
    context->running_tests++;
    Status status = filter->test(filter->data, id, is_accepted);
    context->running_tests--;
    found_resume(context, base);
    return status;
}

static Status drop_refused(QueryContext *context, const Filter *filter) {
    size_t kept = 0;
    for (size_t i = 0; i < found_count(context); i++) {
        bool is_accepted;
        TRY(thud_filter_test(context, filter, found_at(context, i)->id, &is_accepted));
        if (is_accepted)
            *found_at(context, kept++) = *found_at(context, i);
    }
    found_truncate(context, kept);
    return STATUS_OK;
}

Status thud_filter_finish_list(QueryContext *context, const Filter *filter, FoundList *list) {
    TRY(thud_found_sort(context, 0));
    if (filter->test)
        TRY(drop_refused(context, filter));
    *list = found_list(context);
    return STATUS_OK;
}

static Status test_once(void *data, ItemId id, bool *is_accepted) {
    FilterMemo *memo = data;
    if (!memo->verdicts)
        memo->verdicts = thud_memory_allocate_zeroed(memo->context->allocator,
                                                     memo->context->world->id_limit, 1);
    if (!memo->verdicts)
        return STATUS_NO_MEMORY;
    if (memo->verdicts[id] == VERDICT_UNKNOWN) {
        TRY(memo->test(memo->data, id, is_accepted));
        memo->verdicts[id] = *is_accepted ? VERDICT_ACCEPTED : VERDICT_REFUSED;
    }
    *is_accepted = memo->verdicts[id] == VERDICT_ACCEPTED;
    return STATUS_OK;
}

static void route(Filter *filter, FilterMemo *memo) {
    if (filter->test) {
        filter->test = test_once;
        filter->data = memo;
    }
}

void thud_filter_memos_begin(QueryContext *context, FilterMemo memos[2], Filter *first,
                             Filter *second) {
    memos[0] = (FilterMemo){context, first->test, first->data, NULL};
    memos[1] = (FilterMemo){context, second->test, second->data, NULL};
    bool is_same = first->test == second->test && first->data == second->data;
    route(first, &memos[0]);
    route(second, &memos[is_same ? 0 : 1]);
}

void thud_filter_memos_end(FilterMemo memos[2]) {
    for (int i = 0; i < 2; i++)
        if (memos[i].verdicts)
            thud_memory_free(memos[i].context->allocator, memos[i].verdicts);
}
