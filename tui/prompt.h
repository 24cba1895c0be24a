/* The screen's `:` prompt. Readline does the editing, but never touches the terminal: it is fed
 * bytes, and what it holds is drawn with the rest of the screen. */
#pragma once

#include "tui/app.h"
#include "tui/terminal.h"

void prompt_begin(App *app);
void prompt_end(void);

void prompt_open(App *app, const char *text);
void prompt_open_field(App *app, const char *text); /* its line is never taken for a command */
bool prompt_is_open(void);
void prompt_cancel(void);

/* Enter closes the prompt and queues its command; Esc just closes it. */
void prompt_feed(const Input *input);

/* What to draw. It is valid until the next call of any of these. */
Typing prompt_typing(void);
