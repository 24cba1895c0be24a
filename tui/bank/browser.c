#include "tui/bank/browser.h"

#include "render/screen.h"
#include "search/cards/entries.h"
#include "tui/app.h"

void browser_open(App *app, Tray tray)
{
    Browser *browser = &app->browser;
    Drawer *drawer = &app->view.drawer;
    view_close_page(&app->view);
    app->view.list_events = false;
    app->view.teaching.playing = 0;
    drawer->open = true;
    if (tray == drawer->tray && !browser->node)
        return;
    drawer->tray = tray;
    drawer->cursor = drawer->top = browser->numbers.count = browser->marks.count = 0;
    browser->node = NODE_ROOT;
    browser->listed = false;
}

bool browser_set_query(App *app, const char *query, Error *error)
{
    Browser *browser = &app->browser;
    Selection selection = {.sort = browser->sort};
    bool ok = selection_parse(&selection, query ? query : "", error);
    selection_free(&selection);
    if (ok) {
        free(browser->query);
        browser->query = string_copy(query);
        browser->listed = false;
    }
    return ok;
}

static int compare_cards(const void *a, const void *b, void *selection)
{
    return selection_compare(selection, a, b);
}

static void list_search(const App *app, Selection *selection, NumberList *numbers)
{
    const State *state = app->state;
    NodeId id = app->browser.node < state->tree.nodes.count ? app->browser.node : NODE_ROOT;
    const Node *node = tree_node(&state->tree, id);
    CardList cards = {0};
    VEC_EACH(live, &state->memory.live) {
        if (id && !memory_touch(&state->tree, node, *live) &&
            !ledger_was_cued(&state->ledger, node->call, *live))
            continue;
        Card card = card_from_entry(state, memory_entry(&state->memory, *live), NULL);
        if (selection_passes(selection, &card))
            VEC_PUSH(&cards, card);
        else
            card_free(&card);
    }
    if (cards.count)
        qsort_r(cards.at, cards.count, sizeof *cards.at, compare_cards, selection);
    VEC_EACH(card, &cards)
        VEC_PUSH(numbers, card->number);
    cards_free(&cards);
}

/* A query narrows the queue, and leaves its order. */
static bool list_queue(const App *app, const Selection *selection, NumberList *numbers,
                       Error *error)
{
    if (!bank_queue(app->banking.bank, numbers, error))
        return false;
    if (!app->browser.query)
        return true;

    NumberList passing = {0};
    Map passes = {0};
    size_t count = 0;
    bool ok = bank_select(app->banking.bank, selection, &passing, error);
    VEC_EACH(number, &passing)
        map_put(&passes, (uint64_t)*number, 1);
    VEC_EACH(number, numbers)
        if (map_get(&passes, (uint64_t)*number))
            numbers->at[count++] = *number;
    numbers->count = count;
    VEC_FREE(&passing);
    map_free(&passes);
    return ok;
}

static bool list(App *app, NumberList *numbers, Error *error)
{
    Bank *bank = app->banking.bank;
    Drawer *drawer = &app->view.drawer;
    Selection selection = {.sort = app->browser.sort};
    Census census = {0};
    bool ok = selection_parse(&selection, app->browser.query ? app->browser.query : "", error) &&
              (!bank || bank_census(bank, NULL, &census, error));
    drawer->totals[TRAY_BANK] = census.entries;
    drawer->totals[TRAY_REVIEW] = census.to_review;
    if (drawer->tray == TRAY_SEARCH)
        list_search(app, &selection, numbers);
    else if (ok && bank)
        ok = drawer->tray == TRAY_BANK ? bank_select(bank, &selection, numbers, error)
                                       : list_queue(app, &selection, numbers, error);
    selection_free(&selection);
    return ok;
}

bool browser_refresh(App *app, Error *error)
{
    Browser *browser = &app->browser;
    Drawer *drawer = &app->view.drawer;
    uint64_t generation = app->banking.bank ? bank_generation(app->banking.bank) : 0;
    size_t position = drawer->tray == TRAY_SEARCH ? view_position(&app->view) : 0;
    drawer->totals[TRAY_SEARCH] = (int64_t)app->state->memory.live.count;
    if (browser->listed && generation == browser->generation && position == browser->position)
        return true;

    int64_t chosen = browser->numbers.count ? browser->numbers.at[drawer->cursor] : 0;
    chosen = browser->wanted && drawer->tray != TRAY_SEARCH ? browser->wanted : chosen;
    browser->wanted = 0;
    browser->numbers.count = 0;
    browser->generation = generation;
    browser->position = position;
    browser->listed = list(app, &browser->numbers, error);
    drawer->count = browser->numbers.count;
    drawer->cursor = MIN_OF(drawer->cursor, MAX_OF(drawer->count, 1) - 1);
    VEC_EACH(number, &browser->numbers)
        if (*number == chosen)
            drawer->cursor = (size_t)(number - browser->numbers.at);
    return browser->listed;
}

int64_t *browser_find_mark(const Browser *browser, int64_t number)
{
    VEC_EACH(mark, &browser->marks)
        if (*mark == number)
            return mark;
    return NULL;
}

static int64_t group_at(App *app, int64_t row)
{
    Card card = {0};
    Error unread;
    bank_get(app->banking.bank, app->browser.numbers.at[row], &card, &unread);
    int64_t group = card.group ? card.group : -row - 1;
    card_free(&card);
    return group;
}

/* In the queue, the head of the next group, or of the one before this row. */
static int64_t neighbouring_group(App *app, int64_t row, bool next)
{
    int64_t last = (int64_t)app->browser.numbers.count - 1, start = row;
    row -= !next && row;
    int64_t group = group_at(app, row), direction = next ? 1 : -1;
    while (row != (next ? last : 0) && group_at(app, row + direction) == group)
        row += direction;
    return !next ? row : row < last ? row + 1 : start;
}

void browser_move(App *app, Motion motion)
{
    Drawer *drawer = &app->view.drawer;
    Error shown_later;
    browser_refresh(app, &shown_later);
    int64_t rows = screen_drawer_rows(&app->view), all = (int64_t)drawer->count;
    int64_t row = (int64_t)drawer->cursor + motion_distance(motion, rows, all);
    if (all && drawer->tray == TRAY_REVIEW && (motion == MOVE_NEXT || motion == MOVE_PREVIOUS))
        row = neighbouring_group(app, row, motion == MOVE_NEXT);
    drawer->cursor = (size_t)MAX_OF(0, MIN_OF(row, all - 1));
}

void browser_mark(App *app)
{
    Browser *browser = &app->browser;
    if (!browser->numbers.count)
        return;
    int64_t number = browser->numbers.at[app->view.drawer.cursor],
            *mark = browser_find_mark(browser, number);
    if (mark)
        VEC_REMOVE(&browser->marks, mark);
    else
        VEC_PUSH(&browser->marks, number);
    browser_move(app, MOVE_DOWN);
}

void browser_free(Browser *browser)
{
    free(browser->query);
    free(browser->visited);
    VEC_FREE(&browser->numbers);
    VEC_FREE(&browser->marks);
}
