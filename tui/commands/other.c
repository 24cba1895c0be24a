#include "render/screen.h"
#include "sessions/textfile.h"
#include "tui/app.h"
#include "tui/bank/curating.h"
#include "tui/export.h"
#include "tui/help.h"
#include "tui/hints.h"
#include "tui/travel.h"

/* Frees `text`. */
static bool write_file(const char *name, Text *text, Result *result, Error *error)
{
    char *path = command_path(name);
    bool ok = textfile_write(path, text, error);
    page_addf(&result->page, STYLE_PLAIN, "wrote %s", path);
    text_free(text);
    free(path);
    return ok;
}

static bool run_save(App *app, const Args *args, Result *result, Error *error)
{
    char *path = command_path(args->rest);
    bool ok = session_save(app->session, path, error);
    page_addf(&result->page, STYLE_PLAIN, "saved a copy of the session as %s", path);
    free(path);
    return ok;
}

static bool run_export(App *app, const Args *args, Result *result, Error *error)
{
    const Exporter *exporter = exporter_find(args->word, error);
    if (!exporter)
        return false;
    Text text = {0};
    Exported what = {app->state, &app->history, session_path(app->session), app->view.ascii};
    return exporter_write(exporter, &what, &text, error) &&
           write_file(args->rest, &text, result, error);
}

static bool run_screenshot(App *app, const Args *args, Result *result, Error *error)
{
    Text text = {0};
    if (app->view.drawer.open)
        browser_fill(app);
    hints_gather(&app->config.keymap, &app->view, &app->view.hints);
    Grid grid = screen_draw(app->state, &app->view);
    grid_write(&grid, &text);
    grid_free(&grid);
    return write_file(args->rest, &text, result, error);
}

static bool replace_template(App *app, const char *name, const char *file, Error *error)
{
    Text text = {0};
    char *path = command_path(file);
    bool ok = textfile_read(path, TEXT_LIMIT, &text, error);
    text_trim(&text);
    ok = ok &&
         app_ask(app, (Command){COMMAND_TEMPLATE, .name = name, .text = text_string(&text)}, error);
    text_free(&text);
    free(path);
    return ok;
}

static bool run_template(App *app, const Args *args, Result *result, Error *error)
{
    if (!args->word) {
        result->title = alloc_string("Templates");
        help_templates(&result->page);
        return true;
    }
    const Template *template = template_find(args->word, error);
    if (!template)
        return false;
    if (args->rest)
        return replace_template(app, template->name, args->rest, error);
    const char *text = state_template(app->state, template->id);
    result->title = string_format("The %s template", template->name);
    page_add(&result->page, STYLE_PLAIN, text);
    if (result->json)
        json_add_string(result->json, "text", text);
    return true;
}

static bool run_bind(App *app, const Args *args, Result *result, Error *error)
{
    page_addf(&result->page, STYLE_PLAIN, "%s is bound to `%s`", args->word, args->rest);
    return keymap_bind(&app->config.keymap, args->word, args->rest, error);
}

static bool run_source(App *app, const Args *args, Result *result, Error *error)
{
    char *path = command_path(args->rest);
    bool ok = app_source(app, path, true, error);
    free(path);
    return ok;
}

static bool run_help(App *app, const Args *args, Result *result, Error *error)
{
    const CommandRow *row = args->rest ? command_find(args->rest, error) : NULL;
    if (args->rest && !row)
        return false;
    result->title = alloc_string("Help");
    if (row)
        help_command(&result->page, row);
    else
        help_all(&result->page, app_has_screen(app) ? &app->config.keymap : NULL, &app->view);
    return true;
}

/* None, unless the user has made one of them since this search was opened. */
static size_t count_unkept(const App *app)
{
    size_t count = 0;
    bool any_new = false;
    VEC_EACH(entry, &app->live.memory.entries) {
        count += entry_is_unkept(entry);
        any_new |= entry_is_unkept(entry) && entry->id > app->banking.inherited;
    }
    return any_new ? count : 0;
}

static void offer_to_keep(App *app, size_t unkept, Page *page)
{
    app->warned = true;
    app->view.offering = app_has_screen(app);
    page_addf(page, STYLE_STRONG, "%zu entr%s of yours %s not in the bank. ", unkept,
              unkept == 1 ? "y" : "ies", unkept == 1 ? "is" : "are");
    page_addf(page, STYLE_STRONG,
              app->view.offering ? "Keep %s for this problem?"
                                 : "`quit keep` keeps %s; `quit` again leaves.",
              unkept == 1 ? "it" : "them");
}

static bool run_quit(App *app, const Args *args, Result *result, Error *error)
{
    size_t unkept = count_unkept(app);
    if (args->word && !string_equal(args->word, "keep") && !string_equal(args->word, "now"))
        return fail(error, "quit takes keep or now, not `%s`", args->word);
    if (!args->word && unkept && app->banking.bank && app->attended && !app->warned &&
        !app->current.place) {
        offer_to_keep(app, unkept, &result->page);
        return true;
    }

    Picks picks = {0};
    if (string_equal(args->word, "keep") && app->engine)
        travel_to(app, app->history.events.count);
    app->quitting = !string_equal(args->word, "keep") || !unkept ||
                    (picks_parse(app, "mine", &picks, error) &&
                     curating_keep(app, &picks, NULL, result, error));
    cards_free(&picks.cards);
    return app->quitting;
}

const CommandRow other_commands[] = {
    {"save", "FILE", "copy the session, as it stands, to a new file", run_save},
    {"export", "FORMAT FILE", "write it as json, text, dot, html, or examples to train on",
     run_export},
    {"screenshot", "FILE", "write the screen as text", run_screenshot, .alone = true},
    {"template", "[NAME] [FILE]", "list the prompts, print one, or replace it from a file",
     run_template},
    {"bind", "KEY COMMAND", "make a key run a command; none unbinds it", run_bind, .alone = true},
    {"source", "FILE", "run a file of commands", run_source, .alone = true},
    {"help", "[COMMAND]", "the keys and commands, or more about one", run_help, .alone = true},
    {"quit", "[keep|now]",
     "end the search, which is saved already; keep puts your entries in the bank first", run_quit,
     .quiet = true, .alone = true},
    {NULL},
};
