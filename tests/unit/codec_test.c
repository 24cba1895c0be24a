/* Events as lines: their form, and then their sense. */
#include "tests/unit/unit.h"

#include "search/core/schema.h"
#include "sessions/codec.h"
#include "tests/unit/sample.h"

/* Gives a field a value that is not its default, and differs with its place. */
static void fill(Event *event, const Field *field, uint32_t place)
{
    static const char *const texts[] = {"\"a\"\n\\", "\033[2J \302\233", "é 日本 \U0001F600", ""};
    if (field->type == FIELD_FLAG)
        FIELD_OF(bool, event, field) = true;
    else if (field->type == FIELD_COUNT)
        FIELD_OF(int64_t, event, field) = INT64_C(999999999900) + place;
    else if (field->type == FIELD_KEY)
        FIELD_OF(uint64_t, event, field) = UINT64_MAX - place;
    else if (field->type == FIELD_REAL)
        FIELD_OF(double, event, field) = 0.1 - (double)place;
    else if (field->type == FIELD_BIAS)
        FIELD_OF(Score, event, field) = -SCORE_ONE;
    else if (field->type == FIELD_TEXT || field->type == FIELD_BULK)
        FIELD_OF(const char *, event, field) = texts[place % COUNT_OF(texts)];
    else
        FIELD_OF(uint32_t, event, field) = field->type == FIELD_CHOICE ? 1 : 100 + place;
}

static void assert_same_field(const Event *a, const Event *b, const Field *field)
{
    if (field->type == FIELD_FLAG)
        assert_int_equal(FIELD_OF(const bool, a, field), FIELD_OF(const bool, b, field));
    else if (field->type == FIELD_COUNT || field->type == FIELD_KEY)
        assert_int_equal(FIELD_OF(const uint64_t, a, field), FIELD_OF(const uint64_t, b, field));
    else if (field->type == FIELD_TEXT || field->type == FIELD_BULK)
        assert_true(
            string_equal(FIELD_OF(const char *, a, field), FIELD_OF(const char *, b, field)));
    else
        assert_int_equal(FIELD_OF(const uint32_t, a, field), FIELD_OF(const uint32_t, b, field));
}

static void check_round_trip(const Event *event)
{
    Text line = {0};
    Event read;
    Error error;
    codec_write(&line, event);
    assert_int_equal(strcspn(line.data, "\n\033"), line.length - 1);
    cJSON *json = json_parse(line.data, line.length, &error);
    if (!codec_read(json, &read, &error))
        fail_msg("%s: %s", line.data, error.message);
    assert_int_equal(read.type, event->type);
    for (const Field *field = schemas[event->type].fields; field->name; field++)
        assert_same_field(event, &read, field);
    cJSON_Delete(json);
    text_free(&line);
}

TEST(every_type_of_event_comes_back_as_it_went)
{
    for (EventType type = 0; type < EVENT_TYPE_COUNT; type++) {
        Event full = {type}, least = {type};
        const Field *fields = schemas[type].fields;
        for (uint32_t i = 0; fields[i].name; i++) {
            fill(&full, &fields[i], i);
            if (fields[i].use != FIELD_OPTIONAL)
                fill(&least, &fields[i], i);
        }
        check_round_trip(&full);
        check_round_trip(&least);
    }
    check_round_trip(&(Event){EVENT_SCORE, .name = "arith", .value = SCORE_NONE});
}

/* The lines below have ' for ", to be legible. */
static cJSON *parse(const char *line)
{
    Error error;
    char *copy = alloc_string(line);
    for (char *at = copy; (at = strchr(at, '\''));)
        *at = '"';
    cJSON *json = json_parse(copy, strlen(copy), &error);
    assert_non_null(json);
    free(copy);
    return json;
}

TEST(a_bad_field_is_refused_by_name)
{
    static const char *const cases[][2] = {
        {"[]", "`event`"},
        {"{'event':'teleport'}", "teleport"},
        {"{'event':'repeat'}", "`node`"},
        {"{'event':'repeat','node':-1}", "`node`"},
        {"{'event':'repeat','node':1.5}", "`node`"},
        {"{'event':'repeat','node':'1'}", "`node`"},
        {"{'event':'repeat','node':4294967296}", "`node`"},
        {"{'event':'reward','node':1,'reward':1000001}", "`reward`"},
        {"{'event':'reward','node':1,'reward':null}", "`reward`"},
        {"{'event':'match','node':1,'entry':1,'bias':-1000001}", "`bias`"},
        {"{'event':'prune','node':1,'by':'cat'}", "`by`"},
        {"{'event':'prune','node':1,'by':0}", "`by`"},
        {"{'event':'prune','node':1,'by':'user','undoable':1}", "`undoable`"},
        {"{'event':'stop','why':'paused','ms':-1}", "`ms`"},
        {"{'event':'node','node':1,'parent':0,'text':7,'key':'1'}", "`text`"},
        {"{'event':'node','node':1,'parent':0,'text':'','key':'0x1'}", "`key`"},
        {"{'event':'node','node':1,'parent':0,'text':'','key':'11111111111111111'}", "`key`"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Event event;
        Error error;
        cJSON *json = parse(cases[i][0]);
        if (codec_read(json, &event, &error))
            fail_msg("%s was read", cases[i][0]);
        assert_contains(error.message, cases[i][1]);
        cJSON_Delete(json);
    }
}

TEST(an_event_that_makes_no_sense_is_refused)
{
    static const char *const lines[] = {
        "{'event':'start','domain':'reasoning','problem':'?'}",
        "{'event':'repeat','node':3}",
        "{'event':'select','rollout':9,'node':0}",
        "{'event':'backup','rollout':1,'node':1,'reward':0}",
        "{'event':'node','node':4,'parent':0,'text':'','key':'1'}",
        "{'event':'node','node':3,'parent':3,'text':'','key':'1'}",
        "{'event':'node','node':3,'parent':0,'text':'','key':'1','end':'answer'}",
        "{'event':'node','node':3,'parent':0,'text':'','key':'1','class':1}",
        "{'event':'prune','node':0,'by':'user'}",
        "{'event':'prune','node':1,'by':'user','undoable':true}",
        "{'event':'restore','node':1,'by':'user'}",
        "{'event':'forget','entry':0,'reason':''}",
        "{'event':'request','call':1}",
        "{'event':'undo','command':''}",
        "{'event':'set','option':'c','value':'nan'}",
        "{'event':'set','option':'url','value':'x'}",
        "{'event':'template','name':'nothing'}",
        "{'event':'backup','rollout':3,'node':2,'reward':0}",
        "{'event':'reward','node':2,'reward':0}",
        "{'event':'node','node':3,'parent':2,'text':'','key':'1'}",
    };
    State state = sample_state("reasoning", "?");
    NodeId step = sample_step(&state, NODE_ROOT, "a");
    sample_reward(&state, sample_answer(&state, step, "7"), 0.5);
    assert_int_equal(sample_select(&state, step), 3);
    for (size_t i = 0; i < COUNT_OF(lines); i++) {
        Event event;
        Error error;
        cJSON *json = parse(lines[i]);
        assert_true(codec_read(json, &event, &error));
        if (state_check(&state, &event, &error))
            fail_msg("%s was accepted", lines[i]);
        cJSON_Delete(json);
    }
    state_free(&state);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_type_of_event_comes_back_as_it_went),
        cmocka_unit_test(a_bad_field_is_refused_by_name),
        cmocka_unit_test(an_event_that_makes_no_sense_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
