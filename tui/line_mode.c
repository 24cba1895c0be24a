#include "tui/line_mode.h"

#include "tui/editing.h"
#include "tui/output.h"
#include "tui/signals.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

#include <readline/readline.h>

/* Readline's handler takes no context. */
static struct {
    App *app;
    bool interactive, prompting, ended;
    Text partial;
} input;

static void present_json(Result *result, const Error *error)
{
    if (error) {
        cJSON_Delete(result->json);
        result->json = cJSON_CreateObject();
        cJSON_AddFalseToObject(result->json, "ok");
        json_add_string(result->json, "error", error->message);
    } else if (result->page.glyphs.count &&
               (!result->title || cJSON_GetArraySize(result->json) == 1)) {
        page_write(&result->page, false, &result->text);
        json_add_string(result->json, "message", text_string(&result->text));
    }
    output_json(result->json);
}

static void present(App *app, const Order *order, Result *result, const Error *error)
{
    if (result->json) {
        present_json(result, error);
    } else if (error) {
        output_notice("%s", error->message);
    } else {
        fputs(text_string(&result->text), stdout);
        output_page(stdout, &result->page, app->view.ascii);
    }
    /* With nobody reading the results, there is no point in going on. */
    app->quitting |= ferror(stdout) != 0;
}

static void stop_prompting(void)
{
    if (input.prompting)
        rl_callback_handler_remove();
    input.prompting = false;
}

/* A paste arrives as one text of several lines. */
static void take_typed(char *typed)
{
    stop_prompting();
    input.ended = !typed;
    if (!typed)
        fputc('\n', stdout);
    for (char *rest = typed, *line; (line = strsep(&rest, "\n"));) {
        editing_remember(line);
        app_script(input.app, line);
    }
    free(typed);
}

/* A line past the limit is kept just long enough to be refused for it. */
static void take_piped(const char *bytes, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (bytes[i] == '\n') {
            app_script(input.app, text_string(&input.partial));
            text_clear(&input.partial);
        } else if (input.partial.length <= TEXT_LIMIT) {
            text_add_char(&input.partial, bytes[i] ? bytes[i] : ' ');
        }
    }
}

static void read_input(short happened)
{
    char bytes[4096];
    if (input.prompting && happened == POLLIN) {
        rl_callback_read_char();
        return;
    }
    ssize_t count = input.prompting ? 0 : read(STDIN_FILENO, bytes, sizeof bytes);
    if (count > 0) {
        take_piped(bytes, (size_t)count);
    } else if (count == 0 || (errno != EINTR && errno != EAGAIN)) {
        take_piped("\n", 1);
        input.ended = true;
    }
}

/* At a terminal, Ctrl-C pauses the search and clears the line. Elsewhere it ends the program. */
static void heed_signals(App *app)
{
    Signals signals = signals_take();
    if (!signals.only_interrupt || !input.interactive) {
        app->quitting |= signals.ending;
        return;
    }
    signals_forgive();
    if (input.prompting) {
        rl_free_line_state();
        rl_callback_sigcleanup();
        stop_prompting();
    }
    fputc('\n', stdout);
    app_type(app, "pause");
}

void line_mode_run(App *app)
{
    static const Front front = {.present = present};
    app->front = &front;
    input.app = app;
    input.ended = app->lecture.lesson != NULL;
    app->attended = input.interactive =
        !input.ended && isatty(STDIN_FILENO) && isatty(STDOUT_FILENO);
    if (app->notice.length)
        output_notice("%s", app->notice.data);
    if (input.interactive) {
        editing_begin(app);
        output_notice("the search is paused; `run` starts it, and `help` lists the commands");
    }

    for (app_pump(app); !app->quitting && !(input.ended && app_is_idle(app)); app_pump(app)) {
        bool listening = app_is_idle(app);
        if (listening && input.interactive && !input.prompting) {
            input.prompting = true;
            rl_callback_handler_install("(prism) ", take_typed);
        }
        struct pollfd typed = {listening ? STDIN_FILENO : -1, POLLIN, 0};
        app_wait(app, &typed, -1);
        if (typed.revents)
            read_input(typed.revents);
        heed_signals(app);
    }
    if (input.interactive)
        editing_end();
    text_free(&input.partial);
}
