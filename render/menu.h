/* A list to choose from, narrowed by what is typed. */
#pragma once

#include "render/grid.h"

typedef struct {
    const char *name, *note, *text;
} Choice;

typedef struct {
    const char *title;
    VEC(Choice) choices;
    Text query;
    VEC(size_t) matches; /* the choices that hold every word of the query */
    size_t cursor;       /* among the matches */
} Menu;

/* Brings the matches up to date with the query, keeping the cursor on its choice if it can. */
void menu_narrow(Menu *menu);

int menu_rows(int height);
Grid menu_draw(const Menu *menu, int width, int height, bool ascii);
void menu_free(Menu *menu);
