/* The command language, which keys, the prompt, scripts and line mode all speak. To add a command,
 * add a row and a function to one of the files in commands/. */
#pragma once

#include "render/drawer.h"
#include "search/base/json.h"
#include "search/core/ids.h"

typedef struct App App;

/* Arguments, parsed by a command's usage. Each word there names a kind, optional if in brackets:
 * NODE; N or ROLLOUT, a number; TEXT, EXPR, VALUE, FILE, COMMAND, REGEX, QUERY, TITLE or ENTRY...,
 * the rest of the line; or else a word. */
typedef struct {
    NodeId node, other;               /* NODE_NONE if left out */
    int64_t number;                   /* 0 if it was left out */
    const char *word, *second, *rest; /* NULL if left out */
} Args;

/* What a command has to say. If `json` is not NULL it says it there, and else on the page. */
typedef struct {
    Page page;
    char *title; /* for a page that needs the full screen; NULL for a short note */
    Text text;   /* output too large for a page; only where there is no screen */
    cJSON *json;
} Result;

typedef bool Handler(App *app, const Args *args, Result *result, Error *error);

typedef struct {
    const char *name, *usage, *help;
    Handler *run;
    bool quiet; /* its key is not echoed */
    bool alone; /* it needs no search, and so works in `prism memory` */
} CommandRow;

typedef struct {
    const char *name;
    const CommandRow *rows; /* up to one with no name */
} CommandGroup;

enum { GROUP_COUNT = 11 };

extern const CommandGroup command_groups[GROUP_COUNT];
extern const CommandRow run_commands[], steer_commands[], memory_commands[], browse_commands[],
    look_commands[], seek_commands[], break_commands[], time_commands[], teach_commands[],
    view_commands[], other_commands[];

/* What `step` and `next` do in the past: they replay. */
Handler time_forward, time_next;

/* Those of the Memory group that are in commands/drafts.c. */
Handler drafts_forbid, drafts_preview, drafts_open, drafts_file;

/* What `view` does for the Memory view's trays; and where there is no screen, what lists them. */
bool browse_tray(App *app, Tray tray, Result *result, Error *error);
bool browse_print(App *app, Result *result, Error *error);

/* Where there is no screen, adds what the Teach view would show. It returns true. */
bool teach_print(const App *app, Result *result);

const CommandRow *command_find(const char *name, Error *error);

/* Whether a line starts with the name of a command. */
bool command_check(const char *line, Error *error);

/* Parses `line`, in place. Returns NULL on failure. */
const CommandRow *command_parse(const App *app, char *line, Args *args, Error *error);

/* An id, with or without its #, or `.` for the cursor. */
bool command_parse_node(const App *app, const char *word, NodeId *id, Error *error);

/* A file's name with a leading ~/ expanded, since no shell has seen it. The caller frees it. */
char *command_path(const char *path);

void result_free(Result *result);

/* Taking a line apart, in place. At its end these return "". */
bool line_is_blank(const char *line); /* or a comment */
char *line_take_word(char **line);
char *line_take_name(char **line); /* a word, which may also end at an = */
char *line_take_rest(char **line);
