#include "search/batch/audit.h"

#include "search/base/clock.h"
#include "search/batch/review.h"
#include "search/engine/engine.h"

/* A place for one trace under review. There are `parallel` of them, each with one call at most. */
typedef struct {
    Audit *audit;
    enum { DESK_FREE, DESK_READY, DESK_ASKING, DESK_WAITING } stage;
    Review review;
    Transfer *transfer; /* while it is waiting */
} Desk;

struct Audit {
    AuditSetup setup;
    AuditStatus status;
    Archive archive;
    Client *client;
    ClientLimits limits;
    Transfer *meeting;
    VEC(Desk) desks;   /* never grows */
    Finding *findings; /* one for each trace, held from when it is finished until it is reported */
    size_t begun, reported;
};

Audit *audit_new(const AuditSetup *setup)
{
    const Options *options = &setup->options;
    Audit *audit = NEW(Audit);
    audit->setup = *setup;
    audit->client = client_new();
    audit->limits = engine_client_limits(options);
    audit->findings = alloc_zeroed(setup->count + 1, sizeof(Finding));
    for (int64_t i = 0; i < options->parallel; i++)
        VEC_PUSH(&audit->desks, (Desk){audit});
    return audit;
}

void audit_use_archive(Audit *audit, Archive archive)
{
    audit->archive = archive;
}

static void suffer(Audit *audit, const Error *fault)
{
    if (audit->status.halt != HALT_FAULT)
        audit->status.fault = *fault;
    audit->status.halt = HALT_FAULT;
}

static void on_met(void *context, const ChatReply *reply)
{
    Audit *audit = context;
    audit->meeting = NULL;
    if (reply->outcome == CHAT_FAILED)
        suffer(audit, &reply->error);
}

/* Returns whether every endpoint has been met, and otherwise sets about the next. */
static bool meet(Audit *audit)
{
    static const ChatListener listener = {.done = on_met};
    const AuditSetup *setup = &audit->setup;
    for (size_t i = 0; i < setup->scorers.count && !setup->dry_run; i++) {
        const Scorer *scorer = setup->scorers.at[i];
        Endpoint *endpoint = setup->endpoints[scorer->seat];
        if (!scorer->ask || endpoint_is_met(endpoint))
            continue;
        if (!audit->meeting)
            audit->meeting = client_meet(audit->client, endpoint, &audit->limits, &listener, audit);
        return false;
    }
    return true;
}

static void hear(Desk *desk, const ChatReply *reply, const Error *failure)
{
    review_hear(&desk->review, reply, failure);
    desk->stage = DESK_READY;
}

static void on_spent(void *context, const ChatReply *reply)
{
    AuditStatus *status = &((Desk *)context)->audit->status;
    status->prompt_tokens += reply->prompt_tokens;
    status->completion_tokens += reply->completion_tokens;
}

static void on_done(void *context, const ChatReply *reply)
{
    Desk *desk = context;
    const Archive *archive = &desk->audit->archive;
    Error error;
    on_spent(desk, reply);
    desk->transfer = NULL;
    desk->stage = DESK_ASKING;
    if (reply->outcome == CHAT_FAILED) {
        suffer(desk->audit, &reply->error);
    } else if (reply->outcome == CHAT_REFUSED) {
        hear(desk, reply, &reply->error);
    } else {
        if (archive->keep &&
            !archive->keep(archive->context, review_key(&desk->review), reply, &error))
            suffer(desk->audit, &error);
        hear(desk, reply, NULL);
    }
}

/* The reply that costs most: as long as it may be, and finding no step wrong. */
static void imagine_reply(const ChatRequest *request, ChatReply *reply)
{
    reply->prompt_tokens = chat_estimate_prompt(request);
    reply->completion_tokens = request->max_tokens;
    text_add(&reply->content, "Perfect.");
    for (int i = 1; i < request->max_tokens; i++)
        text_add(&reply->content, " yes");
}

/* Answers a request from the archive, or in a dry run from the imagination. */
static bool answer_unpaid(Desk *desk)
{
    Audit *audit = desk->audit;
    const Archive *archive = &audit->archive;
    ChatReply reply = {0};
    bool recalled =
        archive->recall && archive->recall(archive->context, review_key(&desk->review), &reply);
    audit->status.recalled += recalled;
    if (!recalled && audit->setup.dry_run) {
        imagine_reply(&desk->review.request, &reply);
        audit->status.calls++;
        on_spent(desk, &reply);
    }
    bool answered = recalled || audit->setup.dry_run;
    if (answered)
        hear(desk, &reply, NULL);
    chat_reply_free(&reply);
    return answered;
}

static Endpoint *endpoint_of(const Desk *desk)
{
    return desk->audit->setup.endpoints[desk->review.query.scorer->seat];
}

static int64_t most_tokens(const Desk *desk)
{
    return chat_estimate_prompt(&desk->review.request) + desk->review.request.max_tokens;
}

/* Tokens are reserved before they are spent. Near the limit, calls go one at a time. */
static bool may_send(Desk *desk)
{
    const AuditSetup *setup = &desk->audit->setup;
    AuditStatus *status = &desk->audit->status;
    int64_t flying = 0, sharing = 0, slots = endpoint_slots(endpoint_of(desk));
    int64_t tokens = status->prompt_tokens + status->completion_tokens + most_tokens(desk);
    VEC_EACH(other, &desk->audit->desks) {
        if (other->stage != DESK_WAITING)
            continue;
        flying++;
        sharing += endpoint_of(other) == endpoint_of(desk);
        tokens += setup->total_tokens ? most_tokens(other) : 0;
    }
    bool affordable = !setup->total_tokens || tokens <= setup->total_tokens;
    if (!affordable && !flying)
        status->halt = HALT_TOKENS;
    return affordable && (!slots || sharing < slots);
}

static void send_request(Desk *desk)
{
    static const ChatListener listener = {.retrying = on_spent, .done = on_done};
    Audit *audit = desk->audit;
    Endpoint *endpoint = endpoint_of(desk);
    int64_t context = audit->setup.options.context;
    Error error;
    if (!chat_fit_context(&desk->review.request,
                          context ? (int)context : endpoint_context(endpoint), &error)) {
        hear(desk, NULL, &error);
    } else if (may_send(desk)) {
        desk->transfer = client_send(audit->client, endpoint, &desk->review.request, &audit->limits,
                                     &listener, desk);
        desk->stage = DESK_WAITING;
        audit->status.calls++;
    }
}

static void report_next(Audit *audit)
{
    Finding *finding = &audit->findings[audit->reported++];
    if (!finding->trace)
        return;
    totals_add(&audit->status.totals, finding);
    audit->setup.report(audit->setup.context, finding);
    finding_free(finding);
}

static void finish(Desk *desk)
{
    Audit *audit = desk->audit;
    Review *review = &desk->review;
    audit->findings[review->trace - audit->setup.traces] =
        finding_make(review->trace, &review->panel, review->reached);
    audit->status.finished++;
    review_free(review);
    desk->stage = DESK_FREE;
    while (audit->findings[audit->reported].trace)
        report_next(audit);
}

/* Makes one move at a desk, and returns whether another could follow at once. */
static bool attend(Desk *desk)
{
    Audit *audit = desk->audit;
    switch (desk->stage) {
    case DESK_FREE:
        if (audit->status.halt || audit->begun == audit->setup.count)
            return false;
        review_begin(&desk->review, &audit->setup.traces[audit->begun++], &audit->setup);
        desk->stage = DESK_READY;
        return true;
    case DESK_READY:
        if (!review_advance(&desk->review))
            finish(desk);
        else if (!answer_unpaid(desk))
            desk->stage = DESK_ASKING;
        return true;
    case DESK_ASKING:
        if (!audit->status.halt)
            send_request(desk);
        return desk->stage == DESK_READY;
    default:
        return false;
    }
}

/* The earliest trace goes first, so that a scarce slot or the last tokens finish something. */
static Desk *next_desk(Audit *audit, const bool *stuck)
{
    Desk *next = NULL;
    VEC_EACH(desk, &audit->desks) {
        if (stuck[desk - audit->desks.at])
            continue;
        if (!next || (desk->stage != DESK_FREE &&
                      (next->stage == DESK_FREE || desk->review.trace < next->review.trace)))
            next = desk;
    }
    return next;
}

/* Returns false if time ran out while there was still work at hand. */
static bool attend_all(Audit *audit, int64_t deadline)
{
    bool *stuck = alloc_zeroed(audit->desks.count, sizeof *stuck);
    Desk *desk;
    while ((desk = next_desk(audit, stuck)) && clock_ms() <= deadline)
        stuck[desk - audit->desks.at] = !attend(desk);
    free(stuck);
    return !desk;
}

bool audit_work(Audit *audit, int ms)
{
    AuditStatus *status = &audit->status;
    if (!status->met) {
        if (!(status->met = meet(audit)))
            client_poll(audit->client, ms);
        return !status->halt;
    }
    if (!attend_all(audit, clock_ms() + ms))
        return true;
    VEC_EACH(desk, &audit->desks) {
        if (desk->stage == DESK_WAITING) {
            client_poll(audit->client, ms);
            return true;
        }
    }
    return false;
}

void audit_end(Audit *audit)
{
    VEC_EACH(desk, &audit->desks) {
        if (desk->transfer)
            client_cancel(desk->transfer);
        if (desk->stage != DESK_FREE)
            review_free(&desk->review);
        *desk = (Desk){audit};
    }
    while (audit->reported < audit->begun)
        report_next(audit);
    if (!audit->status.halt && audit->status.finished < audit->setup.count)
        audit->status.halt = HALT_ASKED;
}

const AuditStatus *audit_status(const Audit *audit)
{
    return &audit->status;
}

void audit_free(Audit *audit)
{
    client_free(audit->client);
    VEC_FREE(&audit->desks);
    free(audit->findings);
    free(audit);
}
