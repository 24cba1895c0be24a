#include "sessions/bank/form.h"

#include "sessions/textfile.h"

#include <string.h>

#define INDENT "    "

static const struct {
    const char *field, *hint;
} lines[] = {
    {"kind", "heuristic or fallacy"},
    {"text", "the lesson, in one sentence"},
    {"status", "candidate, confirmed or muted"},
    {"scope", "all, problem or a tag"},
    {"problem", "the one that it came from, if any"},
    {"cue", "yes or no: whether the lesson may go into a prompt"},
    {"matcher", "none, likeness, phrase or regex; for one problem, step or anywhere"},
    {"match", "the step, phrase or regular expression to look for"},
    {"effect", "of a match: cue, bias or prune"},
};

enum { FIELDS = COUNT_OF(lines) };

/* One field, as it was typed. */
typedef struct {
    Text value;
    long line; /* 0 if the form leaves it out */
} Answer;

void form_write(Text *text, const Card *card)
{
    text_add(text, "# Change what you like, save and quit. An indented line continues a value.\n");
    for (size_t i = 0; i < FIELDS; i++) {
        const char *value = card_get(card, lines[i].field);
        text_addf(text, "\n# %s\n%s: ", lines[i].hint, lines[i].field);
        for (; *value; value++) {
            bool ending = *value == '\n' || *value == '\r';
            text_add_bytes(text, ending ? "\n" INDENT : value, ending ? strlen("\n" INDENT) : 1);
            value += string_starts(value, "\r\n");
        }
        text_add_char(text, '\n');
    }
}

static bool start_answer(Answer *answers, char *line, long number, Answer **open, Error *error)
{
    char *colon = strchr(line, ':');
    if (!colon)
        return fail(error, "expected `field: value`; indent a line that continues a value");
    Text name = {0};
    for (const char *at = line; at < colon; at++)
        text_add_char(&name, to_lower(*at));
    text_trim(&name);
    size_t i = 0;
    while (i < FIELDS && !string_equal(lines[i].field, name.data))
        i++;
    text_free(&name);
    *colon = '\0';
    if (i == FIELDS)
        return fail(error, "an entry has no field `%s`; indent a line that continues a value",
                    line);
    if (answers[i].line)
        return fail(error, "`%s` is on line %ld too; remove one", line, answers[i].line);
    *open = &answers[i];
    answers[i].line = number;
    text_add(&answers[i].value, colon + 1);
    return true;
}

static bool parse(const char *text, Answer *answers, Error *error)
{
    char *copy = alloc_string(text), *cursor = copy;
    Answer *open = NULL;
    bool ok = true;
    long number = 0;
    for (char *line; ok && (line = textfile_next_line(&cursor));) {
        size_t indent = *line == '\t' ? 1 : MIN_OF(strspn(line, " "), strlen(INDENT));
        number++;
        if (open && (indent || !*line))
            text_addf(&open->value, "\n%s", line + indent);
        else if (*line != '#' && *string_skip_space(line))
            ok = start_answer(answers, line + indent, number, &open, error) ||
                 fail(error, "line %ld: %s", number, error->message);
    }
    for (size_t i = 0; i < FIELDS; i++)
        text_trim(&answers[i].value);
    free(copy);
    return ok;
}

/* A field that reads as it was written is left alone, so it keeps what a form cannot show, and
 * gives way to what another field's change brings with it. */
static bool apply(const Answer *answers, const Answer *written, Card *card, Error *error)
{
    Effect shown = card->effect;
    long last = 0;
    for (size_t i = 0; i < FIELDS; i++) {
        const char *value = text_string(&answers[i].value);
        if (!answers[i].line)
            continue;
        if (string_equal(value, text_string(&written[i].value))) {
            /* Nothing comes to prune while its form says otherwise. */
            if (string_equal(lines[i].field, "effect"))
                card->effect = MIN_OF(card->effect, shown);
            continue;
        }
        last = answers[i].line;
        if (!card_set(card, lines[i].field, value, error))
            return fail(error, "line %ld: %s", last, error->message);
    }
    return card_check(card, error) || (last && fail(error, "line %ld: %s", last, error->message));
}

bool form_read(const char *text, Card *card, Error *error)
{
    Answer answers[FIELDS] = {0}, written[FIELDS] = {0};
    Text form = {0};
    Card edited = card_copy(card);
    form_write(&form, card);
    bool ok = parse(text_string(&form), written, error) && parse(text, answers, error) &&
              apply(answers, written, &edited, error);
    card_free(ok ? card : &edited);
    if (ok)
        *card = edited;
    for (size_t i = 0; i < FIELDS; i++) {
        text_free(&answers[i].value);
        text_free(&written[i].value);
    }
    text_free(&form);
    return ok;
}
