#include "tui/orders.h"

#include "search/base/utf8.h"
#include "sessions/textfile.h"
#include "tui/app.h"

#include <string.h>

enum { MOST_SOURCE_DEPTH = 16 };

static Order order_new(const char *line, bool scripted)
{
    Text valid = {0};
    utf8_add_valid(&valid, line);
    return (Order){text_take(&valid), .scripted = scripted};
}

void order_free(Order *order)
{
    free(order->line);
    free(order->place);
    grafts_free(&order->grafts);
    *order = (Order){0};
}

void orders_add(OrderList *orders, Order order)
{
    if (!orders->count)
        orders->room.count = 0;
    VEC_PUSH(&orders->room, order);
    orders->at = orders->room.at + orders->room.count - ++orders->count;
}

Order orders_take(OrderList *orders)
{
    orders->count--;
    return *orders->at++;
}

static void orders_add_first(OrderList *orders, Order order)
{
    if (orders->count < orders->room.count) {
        orders->at--;
        orders->count++;
    } else {
        orders_add(orders, order);
        memmove(orders->at + 1, orders->at, (orders->count - 1) * sizeof order);
    }
    orders->at[0] = order;
}

void orders_free(OrderList *orders)
{
    VEC_EACH(order, orders)
        order_free(order);
    VEC_FREE(&orders->room);
    *orders = (OrderList){0};
}

void app_type(App *app, const char *line)
{
    if (!line_is_blank(line))
        orders_add(&app->keys, order_new(line, false));
}

void app_script(App *app, const char *line)
{
    if (!line_is_blank(line))
        orders_add(&app->script, order_new(line, true));
}

void app_script_next(App *app, const char *line)
{
    const Order *current = &app->current;
    Order order = {alloc_string(line), string_copy(current->place), true,
                   current->silent,    .hurried = current->hurried, .depth = current->depth};
    orders_add_first(&app->script, order);
}

void app_arrange(App *app, const char *format, ...)
{
    Text line = {0};
    va_list args;
    va_start(args, format);
    text_addv(&line, format, args);
    va_end(args);
    orders_add(&app->keys, (Order){text_take(&line), .scripted = true, .silent = true});
}

void app_graft(App *app, GraftList grafts, const char *gold)
{
    orders_add(&app->keys, (Order){alloc_string(gold ? gold : ""), .scripted = true, .silent = true,
                                   .imports = true, .grafts = grafts});
}

bool app_source(App *app, const char *path, bool ahead, Error *error)
{
    if (app->current.depth >= MOST_SOURCE_DEPTH) {
        orders_free(&app->script);
        return fail(error, "scripts source each other more than %d deep", MOST_SOURCE_DEPTH);
    }
    Text file = {0};
    if (!textfile_read(path, DOCUMENT_LIMIT, &file, error))
        return false;
    OrderList behind = ahead ? app->script : (OrderList){0};
    if (ahead)
        app->script = (OrderList){0};
    char *cursor = file.data, *line;
    for (int number = 1; (line = textfile_next_line(&cursor)); number++)
        if (!line_is_blank(line))
            orders_add(&app->script,
                       (Order){alloc_string(line), string_format("%s:%d", path, number), true,
                               .depth = app->current.depth + 1});
    VEC_EACH(order, &behind)
        orders_add(&app->script, *order);
    VEC_FREE(&behind.room);
    text_free(&file);
    return true;
}
