#include "tui/terminal.h"

#include <stdio.h>
#include <sys/ioctl.h>
#include <unistd.h>

#define NCURSES_WIDECHAR 1
#include <curses.h>
#include <term.h>

enum { ESCAPE_MS = 25, KEY_PASTE_BEGINS = KEY_MAX + 1, KEY_PASTE_ENDS, ESC = 0x1B, DEL = 0x7F };

static struct {
    SCREEN *screen;
    bool colour, pasting;
    Text paste;
    char byte[2];
} terminal;

static const struct {
    int code;
    const char *name, *bytes;
} keys[] = {
    {KEY_UP, "Up", "\033[A"},       {KEY_DOWN, "Down", "\033[B"},
    {KEY_RIGHT, "Right", "\033[C"}, {KEY_LEFT, "Left", "\033[D"},
    {KEY_HOME, "Home", "\033[H"},   {KEY_END, "End", "\033[F"},
    {KEY_PPAGE, "PgUp", ""},        {KEY_NPAGE, "PgDn", ""},
    {KEY_DC, "Delete", "\033[3~"},  {KEY_BACKSPACE, "Backspace", "\177"},
    {DEL, "Backspace", "\177"},     {'\b', "Backspace", "\177"},
    {KEY_ENTER, "Enter", "\r"},     {'\r', "Enter", "\r"},
    {'\n', "Enter", "\r"},          {'\t', "Tab", "\t"},
    {ESC, "Esc", "\033"},           {' ', "Space", " "},
};

bool terminal_is_capable(void)
{
    int fault;
    if (!isatty(STDIN_FILENO) || !isatty(STDOUT_FILENO) ||
        setupterm(NULL, STDOUT_FILENO, &fault) != OK)
        return false;
    bool capable = tigetstr("cup") != NULL;
    del_curterm(cur_term);
    return capable;
}

/* With this mode on, a paste is marked, so that its letters never act as keys. */
static void mark_pastes(bool on)
{
    fputs(on ? "\033[?2004h" : "\033[?2004l", stdout);
    fflush(stdout);
}

static void start_colours(const Preferences *preferences)
{
    const char *refusal = getenv("NO_COLOR");
    bool wanted =
        preferences->colour ? string_equal(preferences->colour, "on") : !refusal || !*refusal;
    terminal.colour = wanted && has_colors() && start_color() == OK && use_default_colors() == OK;
    for (short colour = 1; terminal.colour && colour < 8; colour++)
        init_pair(colour, colour, COLOUR_DEFAULT);
}

bool terminal_open(const Preferences *preferences)
{
    if (!terminal_is_capable())
        return false;
    /* Curses leaves alone the signals that already have a handler. */
    signals_install_for_screen();
    if (!(terminal.screen = newterm(NULL, stdout, stdin)))
        return false;
    cbreak();
    noecho();
    nonl();
    nodelay(stdscr, TRUE);
    keypad(stdscr, TRUE);
    typeahead(-1);
    if (!getenv("ESCDELAY"))
        set_escdelay(ESCAPE_MS);
    define_key("\033[200~", KEY_PASTE_BEGINS);
    define_key("\033[201~", KEY_PASTE_ENDS);
    start_colours(preferences);
    mark_pastes(true);
    return true;
}

void terminal_close(void)
{
    mark_pastes(false);
    endwin();
    delscreen(terminal.screen);
    text_free(&terminal.paste);
}

void terminal_lend(bool away)
{
    mark_pastes(!away);
    if (away)
        endwin();
    else
        refresh();
}

void terminal_heed(Signals signals, int *width, int *height)
{
    if (signals.suspend) {
        terminal_lend(true);
        signals_suspend();
        terminal_lend(false);
    }
    if (signals.suspend || signals.resized)
        terminal_measure(width, height);
}

void terminal_measure(int *width, int *height)
{
    struct winsize size;
    if (ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col && size.ws_row)
        resize_term(size.ws_row, size.ws_col);
    clearok(curscr, TRUE);
    *width = COLS;
    *height = LINES;
}

/* The cursor's row is one plain bar, since reversed colours would make a patchwork of it. */
static void show_cell(const Cell *cell)
{
    const Look *look = &style_looks[cell->style];
    attr_t attributes = look->bold ? A_BOLD : A_NORMAL;
    attributes |= look->reverse || cell->selected ? A_REVERSE : A_NORMAL;
    attributes |= look->dim && !cell->selected ? A_DIM : A_NORMAL;
    bool coloured = terminal.colour && look->colour != COLOUR_DEFAULT && !cell->selected;
    cchar_t glyph;
    setcchar(&glyph, (wchar_t[]){(wchar_t)cell->character, (wchar_t)cell->mark, 0}, attributes,
             (short)(coloured ? look->colour : 0), NULL);
    add_wch(&glyph);
}

void terminal_show(const Grid *grid)
{
    for (int y = 0; y < grid->height; y++)
        for (int x = 0; x < grid->width; x++)
            if (grid_cell(grid, x, y)->character && move(y, x) == OK)
                show_cell(grid_cell(grid, x, y));
    curs_set(grid->caret_y >= 0);
    move(MAX_OF(grid->caret_y, 0), grid->caret_x);
    refresh();
}

static Input describe_key(int code)
{
    Input input = {INPUT_KEY, .bytes = ""};
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        if (keys[i].code == code) {
            snprintf(input.name, sizeof input.name, "%s", keys[i].name);
            input.bytes = keys[i].bytes;
            return input;
        }
    }
    if (code > KEY_F0 && code <= KEY_F(12))
        snprintf(input.name, sizeof input.name, "F%d", code - KEY_F0);
    else if (code < DEL)
        snprintf(input.name, sizeof input.name, code < ' ' ? "C-%c" : "%c",
                 code < ' ' ? code | 0x60 : code);
    if (code <= 0xFF) {
        terminal.byte[0] = (char)code;
        input.bytes = terminal.byte;
    }
    return input;
}

/* The rest of an escape sequence that curses does not know must not act as keys either. */
static bool skip_unknown_sequence(void)
{
    int code = getch();
    if (code != '[') {
        if (code != ERR)
            ungetch(code);
        return false;
    }
    while ((code = getch()) != ERR && (code < '@' || code == '['))
        continue;
    return true;
}

Input terminal_read(void)
{
    for (int code; (code = getch()) != ERR;) {
        if (code == KEY_PASTE_BEGINS) {
            terminal.pasting = true;
            text_clear(&terminal.paste);
        } else if (code == KEY_PASTE_ENDS && terminal.pasting) {
            terminal.pasting = false;
            bool fits = terminal.paste.length <= TEXT_LIMIT;
            return (Input){INPUT_PASTE, .bytes = fits ? text_string(&terminal.paste) : NULL};
        } else if (!terminal.pasting) {
            if (code != ESC || !skip_unknown_sequence())
                return describe_key(code);
        } else if (code && code <= 0xFF && terminal.paste.length <= TEXT_LIMIT) {
            text_add_char(&terminal.paste, (char)code);
        }
    }
    return (Input){.type = INPUT_NONE};
}
