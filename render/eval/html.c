/* One file with no script, which loads nothing. */
#include "render/eval/parts.h"

#include "search/base/embed.h"
#include "search/base/utf8.h"
#include "search/base/words.h"

#include <string.h>

EMBED(report_css, "render/web/report.css");

enum { LEFT = 48, TOP = 12, WIDTH = 600, HEIGHT = 280, BELOW = 48, PROBLEM_BYTES = 400 };

static void add_escaped(Text *html, const char *string)
{
    Text harmless = {0};
    utf8_add_sanitised(&harmless, string);
    for (const char *at = text_string(&harmless); *at; at++) {
        if (strchr("<>&\"", *at))
            text_addf(html, "&#%d;", *at);
        else
            text_add_char(html, *at);
    }
    text_free(&harmless);
}

static void add_element(Text *html, const char *tag, const char *content)
{
    text_addf(html, "<%s>", tag);
    add_escaped(html, content);
    text_addf(html, "</%s>", tag);
}

/* Empties `text`. */
static void add_text(Text *html, const char *tag, Text *text)
{
    text_trim(text);
    if (text->length)
        add_element(html, tag, text->data);
    text_free(text);
}

/* Frees the table. */
static void add_table(Text *html, Table table)
{
    text_add(html, "\n<table class=\"figures\">");
    for (size_t i = 0; i < table.cells.count; i++) {
        text_add(html, i % table.columns ? "" : "\n<tr>");
        add_element(html, i < table.columns ? "th" : "td", table.cells.at[i]);
    }
    text_add(html, "\n</table>\n");
    table_free(&table);
}

static double y_of(double accuracy)
{
    return TOP + (1 - accuracy) * HEIGHT;
}

static void add_line(Text *html, double x1, double y1, double x2, double y2)
{
    text_addf(html, "<line x1=\"%.1f\" y1=\"%.1f\" x2=\"%.1f\" y2=\"%.1f\"/>", x1, y1, x2, y2);
}

/* Leaves the element open for its content. */
static void begin_label(Text *html, double x, double y, const char *anchor)
{
    text_addf(html, "<text x=\"%.1f\" y=\"%.1f\" dy=\"0.35em\" text-anchor=\"%s\">", x, y, anchor);
}

static void add_axes(Text *html, Axis axis)
{
    for (int tick = 0; tick <= AXIS_TICKS; tick++) {
        double share = (double)tick / AXIS_TICKS;
        add_line(html, LEFT, y_of(share), LEFT + WIDTH, y_of(share));
        begin_label(html, LEFT - 12, y_of(share), "end");
        text_addf(html, "%.0f%%</text>", 100 * share);
        begin_label(html, LEFT + share * WIDTH, y_of(0) + 20, "middle");
        text_addf(html, "%.0f</text>\n", tick * axis.step);
    }
    begin_label(html, LEFT + WIDTH / 2.0, y_of(0) + 40, "middle");
    text_addf(html, "%s a problem</text>\n", axis.name);
}

static void add_plot(Text *html, const Scoreboard *board)
{
    Axis axis = axis_of(board);
    text_addf(html, "<h2>Accuracy, with its interval, against %s</h2>\n", axis.name);
    text_addf(html, "<svg viewBox=\"0 0 %d %d\">\n", LEFT + WIDTH + LEFT, TOP + HEIGHT + BELOW);
    add_axes(html, axis);
    VEC_EACH(standing, &board->standings) {
        if (!standing->graded)
            continue;
        double x = LEFT + axis_place(axis, standing) * WIDTH, y = y_of(standing->accuracy.value);
        text_add(html, "<g>");
        add_element(html, "title", standing->name);
        add_line(html, x, y_of(standing->accuracy.low), x, y_of(standing->accuracy.high));
        text_addf(html, "<circle cx=\"%.1f\" cy=\"%.1f\" r=\"9\"/>", x, y);
        begin_label(html, x, y, "middle");
        text_addf(html, "%c</text></g>\n", standing_mark(board, standing));
    }
    text_add(html, "</svg>\n");
}

static void add_failures(Text *html, const Scoreboard *board)
{
    Text text = {0};
    const Outcome **sorted = eval_worst_first(board), **at = sorted;
    for (; *at && (*at)->grade != GRADE_RIGHT; at++) {
        if (at == sorted)
            text_add(html, "\n<h2>Failures</h2>\n<p class=\"dim\"><code>prism open</code> on this "
                           "folder shows the tree of each.</p>\n<table class=\"failures\">");
        text_add(html, "\n<tr>");
        add_element(html, "td", (*at)->id);
        add_element(html, "td", (*at)->variant);
        eval_add_verdict(&text, *at);
        add_text(html, "td", &text);
        words_add_line(&text, (*at)->problem, PROBLEM_BYTES);
        add_text(html, "td", &text);
    }
    text_add(html, at == sorted ? "\n" : "\n</table>\n");
    free((void *)sorted);
}

void eval_html(Text *html, const Scoreboard *board)
{
    Text text = {0};
    text_add(html, "<!DOCTYPE html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
                   "<meta name=\"viewport\" content=\"width=device-width\">\n");
    add_element(html, "title", board->plan->title);
    text_addf(html, "\n<style>\n%s</style>\n", report_css);
    add_heading(&text, board);
    add_text(html, "h1", &text);
    add_table(html, table_of_standings(board));
    text_addf(html, "<p class=\"dim\">%s</p>\n", table_legend(board));
    if (board->repairs)
        add_table(html, table_of_repairs(board));
    add_caveats(&text, board);
    add_text(html, "p", &text);
    add_plot(html, board);
    VEC_EACH(comparison, &board->comparisons) {
        add_comparison(&text, comparison);
        add_text(html, "p", &text);
    }
    add_failures(html, board);
}
