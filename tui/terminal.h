/* The terminal, through curses: grids go out, and keys come in. Only the main thread calls this. */
#pragma once

#include "render/grid.h"
#include "tui/preferences.h"
#include "tui/signals.h"

typedef enum { INPUT_NONE, INPUT_KEY, INPUT_PASTE } InputType;

typedef struct {
    InputType type;
    char name[12]; /* as `bind` knows it; "" if it has no name */
    /* Of a key, as readline knows it; of a paste, its text, or NULL if that is too long. */
    const char *bytes;
} Input;

/* Whether both ends are a terminal that can place its cursor. */
bool terminal_is_capable(void);

/* False, with nothing changed, if it is not capable. */
bool terminal_open(const Preferences *preferences);
void terminal_close(void);

/* Gives the terminal up to another program, or takes it back. */
void terminal_lend(bool away);

/* Acts on Ctrl-Z and on resizing, and gives the size if it may have changed. */
void terminal_heed(Signals signals, int *width, int *height);

/* Asks the terminal for its size again, and has the next frame drawn whole. */
void terminal_measure(int *width, int *height);

void terminal_show(const Grid *grid);

/* The next input, without waiting. `bytes` is valid until the next call. */
Input terminal_read(void);
