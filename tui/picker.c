#include "tui/picker.h"

#include "search/base/utf8.h"
#include "search/base/words.h"
#include "tui/output.h"
#include "tui/signals.h"
#include "tui/terminal.h"

#include <poll.h>
#include <unistd.h>

enum { MOST_QUERY_BYTES = 200, LISTED_BYTES = 100 };

typedef enum { UNDECIDED, CHOSEN, GAVE_UP } Decision;

Menu picker_menu(const Import *import, const char *title)
{
    Menu menu = {.title = title};
    for (size_t i = 0; i < import_count(import); i++) {
        const Item *item = import_item(import, i);
        VEC_PUSH(&menu.choices, (Choice){item->id, item->summary, item->problem});
    }
    menu_narrow(&menu);
    return menu;
}

static bool move_cursor(Menu *menu, const char *key, int rows)
{
    int64_t last = (int64_t)menu->matches.count - 1;
    const struct {
        const char *key;
        int64_t distance;
    } moves[] = {{"Up", -1},      {"C-p", -1},    {"Down", 1},     {"C-n", 1},
                 {"PgUp", -rows}, {"PgDn", rows}, {"Home", -last}, {"End", last}};
    for (size_t i = 0; i < COUNT_OF(moves); i++) {
        if (string_equal(moves[i].key, key)) {
            menu->cursor =
                (size_t)MAX_OF(0, MIN_OF((int64_t)menu->cursor + moves[i].distance, last));
            return true;
        }
    }
    return false;
}

static Decision press(Menu *menu, const Input *input, int rows)
{
    Text *query = &menu->query;
    if (string_equal(input->name, "Enter"))
        return menu->matches.count ? CHOSEN : UNDECIDED;
    if (string_equal(input->name, "Esc") && !query->length)
        return GAVE_UP;
    if (move_cursor(menu, input->name, rows))
        return UNDECIDED;

    if (string_equal(input->name, "Esc") || string_equal(input->name, "C-u"))
        text_clear(query);
    else if (string_equal(input->name, "Backspace") && query->length)
        text_truncate(query, utf8_prefix(query->data, query->length - 1));
    else if (input->type == INPUT_PASTE && input->bytes)
        words_add_line(query, input->bytes, MOST_QUERY_BYTES);
    else if (input->bytes && (unsigned char)*input->bytes >= ' ' && *input->bytes != 0x7F)
        text_add(query, input->bytes);
    menu_narrow(menu);
    return UNDECIDED;
}

bool picker_choose(Menu *menu, const Preferences *preferences, size_t *index)
{
    signals_install();
    if (!terminal_open(preferences))
        return false;
    int width, height;
    Decision decision = UNDECIDED;
    for (terminal_measure(&width, &height); decision == UNDECIDED;) {
        Grid grid = menu_draw(menu, width, height, preferences_want_ascii(preferences));
        terminal_show(&grid);
        grid_free(&grid);

        struct pollfd waits[] = {{STDIN_FILENO, POLLIN, 0}, {signals_fd(), POLLIN, 0}};
        poll(waits, COUNT_OF(waits), -1);
        Signals signals = signals_take();
        terminal_heed(signals, &width, &height);
        if (signals.ending || waits[0].revents & ~POLLIN)
            decision = GAVE_UP;
        for (Input input; decision == UNDECIDED && (input = terminal_read()).type;)
            decision = press(menu, &input, menu_rows(height));
    }
    terminal_close();
    *index = decision == CHOSEN ? menu->matches.at[menu->cursor] : 0;
    return decision == CHOSEN;
}

void picker_print(const Import *import, bool json)
{
    for (size_t i = 0; i < import_count(import); i++) {
        const Item *item = import_item(import, i);
        if (json) {
            cJSON *row = cJSON_CreateObject();
            json_add_string(row, "id", item->id);
            json_add_string(row, "problem", item->problem);
            json_add_string(row, "gold", item->gold);
            json_add_string(row, "summary", item->summary);
            output_json(row);
            cJSON_Delete(row);
            continue;
        }
        Text problem = {0};
        words_add_line(&problem, item->problem, LISTED_BYTES);
        output_line("%-12s %-24s %s", item->id, item->summary, text_string(&problem));
        text_free(&problem);
    }
}
