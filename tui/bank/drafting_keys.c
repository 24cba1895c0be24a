/* What keys do in the form: they move among its boxes, choose, and type. */
#include "tui/bank/drafting.h"

#include "tui/app.h"
#include "tui/prompt.h"

void drafting_focus(App *app, BoxId id)
{
    Draft *draft = &app->view.draft;
    draft->focus = id;
    draft->fresh = false;
    prompt_cancel();
    if (draft->boxes[id].text)
        prompt_open_field(app, draft->boxes[id].text);
}

static void move_focus(App *app, int direction)
{
    const Draft *draft = &app->view.draft;
    BoxId id = draft->focus;
    do
        id = (BoxId)((int)id + BOX_COUNT + direction) % BOX_COUNT;
    while (draft->boxes[id].fixed || (!draft->boxes[id].text && !draft->boxes[id].choices.count));
    drafting_focus(app, id);
}

static void aim(const App *app, Card *card, Matcher matcher)
{
    const Drafting *drafting = &app->drafting;
    Error never;
    card_set(card, "matcher", matcher_names[matcher], &never);
    card_set(card, "match", drafting->typed[matcher] ? drafting->typed[matcher] : "", &never);
    card->key = drafting->keys[matcher];
}

static void choose(App *app, int direction)
{
    Drafting *drafting = &app->drafting;
    const Draft *draft = &app->view.draft;
    const Box *box = &draft->boxes[draft->focus];
    size_t count = box->choices.count, next = (box->chosen + count + (size_t)direction) % count;
    Card *card = &drafting->card;
    Error never;
    if (draft->focus == BOX_KIND)
        card_set(card, "kind", kind_names[!card->kind], &never);
    else if (draft->focus == BOX_MATCHER)
        aim(app, card, drafting->matchers.at[next]);
    else if (draft->focus == BOX_EFFECT)
        card->effect = (Effect)(count - 1 - next);
    else if (draft->focus == BOX_CUE)
        card->cue = !card->cue;
    else
        drafting->scope = next;
}

static void type(App *app, const Input *input)
{
    Drafting *drafting = &app->drafting;
    Draft *draft = &app->view.draft;
    bool writes = input->type == INPUT_PASTE || (unsigned char)*input->bytes >= ' ';
    if (draft->fresh && writes)
        prompt_open_field(app, "");
    draft->fresh = false;
    prompt_feed(input);

    char **text =
        draft->focus == BOX_LESSON ? &drafting->lesson : &drafting->typed[drafting->card.matcher];
    if (!prompt_is_open())
        prompt_open_field(app, *text ? *text : "");
    free(*text);
    *text = alloc_string(prompt_typing().line);
    aim(app, &drafting->card, drafting->card.matcher);
}

void drafting_press(App *app, const Input *input)
{
    const Draft *draft = &app->view.draft;
    const char *key = input->name;
    if (string_equal(key, "Esc")) {
        drafting_close(app);
        return;
    }
    if (string_equal(key, "Enter"))
        app_type(app, "file");
    else if (string_equal(key, "Down") || string_equal(key, "Tab") || string_equal(key, "Up"))
        move_focus(app, *key == 'U' ? -1 : 1);
    else if (draft->boxes[draft->focus].text)
        type(app, input);
    else if (string_index((const char *[]){"Left", "h", "Right", "l", "Space", NULL}, key) >= 0)
        choose(app, *key == 'L' || *key == 'h' ? -1 : 1);
    drafting_show(app);
}
