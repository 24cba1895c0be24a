/* Commands on their way to being carried out, and the ways to queue them. */
#pragma once

#include "search/core/graft.h"
#include "tui/command.h"

/* A command that has been given and is not yet over. */
typedef struct {
    char *line;
    char *place; /* FILE:LINE, or NULL */
    bool scripted;
    bool silent;  /* the user did not give it, so only its failure is shown */
    bool imports; /* it carries `grafts` to the engine, and `line` is their gold answer or "" */
    bool hurried; /* a lesson is only passing through it, on the way to a chapter */
    GraftList grafts;
    int depth; /* of `source` within `source` */
} Order;

/* A queue, from which the first is taken without moving the rest. All zeros is an empty one. */
typedef struct {
    Order *at;
    size_t count;
    VEC(Order) room; /* it ends with those */
} OrderList;

void order_free(Order *order);
void orders_add(OrderList *orders, Order order);
Order orders_take(OrderList *orders);
void orders_free(OrderList *orders);

/* Queues a command from a key or the prompt; or from a script. */
void app_type(App *app, const char *line);
void app_script(App *app, const char *line);

/* Queues one ahead of the script, in the stead of the command being carried out. */
void app_script_next(App *app, const char *line);

/* Queues a command that the user did not give, ahead of any script. Only its failure is shown. */
PRINTF_LIKE(2) void app_arrange(App *app, const char *format, ...);

/* Queues imported steps in the same way, and takes them over. `gold` may be NULL. */
void app_graft(App *app, GraftList grafts, const char *gold);

/* Queues a file's commands ahead of the rest of the script, or else after it. */
bool app_source(App *app, const char *path, bool ahead, Error *error);
