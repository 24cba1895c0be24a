#include "search/core/template.h"

#include <string.h>

const Template *template_find(const char *name, Error *error)
{
    Text names = {0};
    for (size_t i = 0; i < TEMPLATE_COUNT; i++)
        if (string_equal(template_table[i].name, name))
            return &template_table[i];
    for (size_t i = 0; i < TEMPLATE_COUNT; i++)
        text_addf(&names, "%s%s", i ? ", " : "", template_table[i].name);
    fail(error, "no template `%s`; there are %s", name, text_string(&names));
    text_free(&names);
    return NULL;
}

bool template_accepts(const Template *template, const char *text, Error *error)
{
    for (size_t i = 0; i < COUNT_OF(template->needs) && template->needs[i]; i++)
        if (!strstr(text, template->needs[i]))
            return fail(error, "the %s template must hold %s", template->name, template->needs[i]);
    return true;
}

static const Blank *blank_at(const char *at, const Blank *blanks)
{
    for (; *at == '{' && blanks->name; blanks++)
        if (string_starts(at + 1, blanks->name) && at[1 + strlen(blanks->name)] == '}')
            return blanks;
    return NULL;
}

void template_fill(Text *filled, const char *text, const Blank *blanks)
{
    while (*text) {
        const Blank *blank = blank_at(text, blanks);
        if (blank) {
            text_add(filled, blank->value);
            text += strlen(blank->name) + 2;
        } else {
            text_add_char(filled, *text++);
        }
    }
}
