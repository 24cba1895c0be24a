#include "tui/prompt.h"

#include "search/base/utf8.h"
#include "search/base/words.h"
#include "tui/editing.h"

#include <stdio.h>
#include <string.h>

#include <readline/readline.h>

/* Readline's hooks take no context. */
static struct {
    App *app;
    bool open;
    bool field;         /* it edits a box of the form, and gives no command */
    const char *unread; /* the bytes of the key being fed */
    FILE *nowhere;
    Text matches, help;
} prompt;

static int next_byte(FILE *stream)
{
    return *prompt.unread ? (unsigned char)*prompt.unread++ : EOF;
}

static int has_byte(void)
{
    return *prompt.unread != '\0';
}

static void draw_later(void)
{
}

static void list_matches(char **matches, int count, int longest)
{
    for (int i = 1; i <= count; i++) {
        const char *slash = strrchr(matches[i], '/');
        text_addf(&prompt.matches, "%s  ", slash ? slash + 1 : matches[i]);
    }
}

static void close_prompt(void)
{
    rl_callback_handler_remove();
    prompt.open = false;
}

static void take_line(char *line)
{
    close_prompt();
    if (line && !prompt.field) {
        editing_remember(line);
        app_type(prompt.app, line);
    }
    free(line);
}

void prompt_begin(App *app)
{
    static const char *const variables[][2] = {
        {"convert-meta", "off"},         {"input-meta", "on"},
        {"output-meta", "on"},           {"enable-bracketed-paste", "off"},
        {"bell-style", "none"},          {"editing-mode", "emacs"},
        {"show-all-if-ambiguous", "on"}, {"blink-matching-paren", "off"},
    };
    prompt.app = app;
    prompt.unread = "";
    prompt.nowhere = fopen("/dev/null", "we");
    editing_begin(app);
    rl_outstream = prompt.nowhere;
    rl_prep_term_function = NULL;
    rl_deprep_term_function = NULL;
    rl_getc_function = next_byte;
    rl_input_available_hook = has_byte;
    rl_redisplay_function = draw_later;
    rl_completion_display_matches_hook = list_matches;
    rl_initialize();
    for (size_t i = 0; i < COUNT_OF(variables); i++)
        rl_variable_bind(variables[i][0], variables[i][1]);
    rl_bind_keyseq("\\e[3~", rl_delete);
}

void prompt_end(void)
{
    editing_end();
    rl_outstream = stdout;
    if (prompt.nowhere)
        fclose(prompt.nowhere);
    text_free(&prompt.matches);
    text_free(&prompt.help);
}

void prompt_open(App *app, const char *text)
{
    prompt_cancel();
    prompt.open = true;
    prompt.field = false;
    text_clear(&prompt.matches);
    rl_callback_handler_install(":", take_line);
    rl_insert_text(text);
}

void prompt_open_field(App *app, const char *text)
{
    prompt_open(app, text);
    prompt.field = true;
}

bool prompt_is_open(void)
{
    return prompt.open;
}

void prompt_cancel(void)
{
    if (!prompt.open)
        return;
    rl_free_line_state();
    rl_callback_sigcleanup();
    close_prompt();
}

/* A paste goes in as text, on one line, and never presses Enter. */
static void insert_paste(const char *pasted)
{
    Text line = {0}, safe = {0};
    if (!pasted) {
        text_addf(&prompt.matches, "that paste is longer than the limit of %d MiB",
                  TEXT_LIMIT >> 20);
        return;
    }
    words_add_line(&line, pasted, TEXT_LIMIT);
    utf8_add_sanitised(&safe, text_string(&line));
    rl_insert_text(text_string(&safe));
    text_free(&line);
    text_free(&safe);
}

void prompt_feed(const Input *input)
{
    text_clear(&prompt.matches);
    bool searching = RL_ISSTATE(RL_STATE_ISEARCH);
    if (input->type == INPUT_PASTE) {
        insert_paste(input->bytes);
    } else if (string_equal(input->name, "Esc") ||
               (string_equal(input->name, "Backspace") && !rl_end && !searching)) {
        prompt_cancel();
    } else {
        for (prompt.unread = input->bytes; prompt.open && *prompt.unread;)
            rl_callback_read_char();
        prompt.unread = "";
    }
}

static const char *help_for_line(void)
{
    Error unknown;
    const char *start = string_skip_space(rl_line_buffer);
    char *name = alloc_substring(start, strcspn(start, " "));
    const CommandRow *row = command_find(name, &unknown);
    free(name);
    if (!row)
        return "Tab completes   Up and Ctrl-R recall   Esc cancels";
    text_clear(&prompt.help);
    text_addf(&prompt.help, "%s%s%s: %s", row->name, *row->usage ? " " : "", row->usage, row->help);
    return prompt.help.data;
}

Typing prompt_typing(void)
{
    if (!prompt.open)
        return (Typing){0};
    return (Typing){rl_display_prompt ? rl_display_prompt : ":", rl_line_buffer, (size_t)rl_point,
                    prompt.matches.length ? prompt.matches.data : help_for_line()};
}
