#include "render/view.h"

size_t view_position(const View *view)
{
    return view->past ? view->position : view->history->events.count;
}

const PendingList *view_pending(const View *view)
{
    static const PendingList none;
    return view->past ? &none : &view->pending;
}

static Pending *find_pending(const View *view, CallId call)
{
    VEC_EACH(pending, &view->pending)
        if (pending->call == call)
            return pending;
    return NULL;
}

void view_observe(View *view, const Event *event)
{
    Pending *pending = event->type == EVENT_REPLY ? find_pending(view, event->call) : NULL;
    if (event->type == EVENT_CALL) {
        VEC_PUSH(&view->pending,
                 (Pending){event->call, event->node, event->called.role, view->now, NULL});
    } else if (pending && event->paper.outcome != REPLY_RETRIED) {
        free(pending->text);
        VEC_REMOVE(&view->pending, pending);
    } else if (event->type == EVENT_STOP) {
        view->running = false;
    }
}

void view_stream(View *view, CallId call, char *text)
{
    Pending *pending = find_pending(view, call);
    free(pending ? pending->text : text);
    if (pending)
        pending->text = text;
}

void view_open_page(View *view, const char *title, Page *page)
{
    view_close_page(view);
    view->title = alloc_string(title);
    view->page = *page;
    *page = (Page){0};
}

void view_close_page(View *view)
{
    free(view->title);
    page_free(&view->page);
    view->title = NULL;
    view->scroll = 0;
}

void view_show_tree(View *view)
{
    view_close_page(view);
    race_free(&view->race);
    view->list_events = view->drawer.open = view->teaching.open = false;
}

void view_free(View *view)
{
    VEC_EACH(pending, &view->pending)
        free(pending->text);
    VEC_FREE(&view->pending);
    VEC_FREE(&view->sieve);
    free(view->filter);
    VEC_FREE(&view->hints);
    map_free(&view->folds);
    view_close_page(view);
    page_free(&view->echo);
    page_free(&view->message);
    free(view->waiting);
    drawer_clear(&view->drawer);
    race_free(&view->race);
    page_free(&view->band.text);
    free(view->band.title);
    free(view->band.cue);
}
