#include "search/llm/download.h"

#include "search/base/clock.h"
#include "search/base/path.h"
#include "search/llm/http.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <poll.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

enum { MOST_REDIRECTS = 8, PATIENCE_SECONDS = 30 };

/* A file that is being filled. */
typedef struct {
    char *path;
    int fd;
    int64_t done, size;
    int failure; /* the errno of a write */
} Part;

static void open_exchange(Exchange *exchange, const Download *download)
{
    http_open(exchange, &(HttpRequest){download->url, .key = download->token});
    /* libcurl drops the token when a redirect changes the host, the port or the scheme. */
    curl_easy_setopt(exchange->easy, CURLOPT_FOLLOWLOCATION, 1L);
    curl_easy_setopt(exchange->easy, CURLOPT_MAXREDIRS, (long)MOST_REDIRECTS);
    if (string_starts(download->url, "https:"))
        curl_easy_setopt(exchange->easy, CURLOPT_REDIR_PROTOCOLS_STR, "https");
    curl_easy_setopt(exchange->easy, CURLOPT_FAILONERROR, 1L);
    curl_easy_setopt(exchange->easy, CURLOPT_LOW_SPEED_LIMIT, 1L);
    curl_easy_setopt(exchange->easy, CURLOPT_LOW_SPEED_TIME, (long)PATIENCE_SECONDS);
}

/* Performs the exchange. It is CURLE_ABORTED_BY_CALLBACK if the user gave up. */
static CURLcode perform(Exchange *exchange, Download *download, const Part *part, Error *error)
{
    CURLM *multi = curl_multi_init();
    curl_multi_add_handle(multi, exchange->easy);
    const CURLMsg *ending = NULL;
    for (int64_t report_due = 0; !ending;) {
        if (clock_ms() >= report_due) {
            if (!progress_report(download->progress, download->what, part->done, part->size, error))
                break;
            report_due = clock_ms() + PROGRESS_INTERVAL_MS;
        }
        int count;
        curl_multi_poll(multi, NULL, 0, PROGRESS_INTERVAL_MS, NULL);
        curl_multi_perform(multi, &count);
        ending = curl_multi_info_read(multi, &count);
    }
    CURLcode code = ending ? ending->data.result : CURLE_ABORTED_BY_CALLBACK;
    download->status = http_status(exchange);
    curl_multi_remove_handle(multi, exchange->easy);
    curl_multi_cleanup(multi);
    return code;
}

static bool judge(const Download *download, CURLcode code, Error *error)
{
    if (code == CURLE_OK || code == CURLE_ABORTED_BY_CALLBACK)
        return code == CURLE_OK;
    if (code == CURLE_HTTP_RETURNED_ERROR)
        return fail_system(error, "HTTP %d while %s", download->status, download->what);
    return fail_system(error, "%s while %s", curl_easy_strerror(code), download->what);
}

bool download_text(Download *download, Text *text, Error *error)
{
    Exchange exchange;
    open_exchange(&exchange, download);
    CURLcode code = perform(&exchange, download, &(Part){0}, error);
    text_add(text, text_string(&exchange.received));
    http_close(&exchange);
    return judge(download, code, error);
}

static size_t store(char *bytes, size_t size, size_t count, void *context)
{
    Part *part = context;
    size_t length = size * count;
    bool fits = (int64_t)length <= part->size - part->done;
    if (!fits || !write_all(part->fd, bytes, length)) {
        part->failure = fits ? errno : EFBIG;
        return CURL_WRITEFUNC_ERROR;
    }
    part->done += (int64_t)length;
    return length;
}

static CURLcode fetch_rest(Download *download, Part *part, Error *error)
{
    Exchange exchange;
    open_exchange(&exchange, download);
    curl_easy_setopt(exchange.easy, CURLOPT_RESUME_FROM_LARGE, (curl_off_t)part->done);
    curl_easy_setopt(exchange.easy, CURLOPT_WRITEFUNCTION, store);
    curl_easy_setopt(exchange.easy, CURLOPT_WRITEDATA, part);
    CURLcode code = perform(&exchange, download, part, error);
    http_close(&exchange);
    return code;
}

static bool start_over(Part *part)
{
    part->done = 0;
    return ftruncate(part->fd, 0) == 0;
}

static bool fill(Download *download, Part *part, Error *error)
{
    part->done = lseek(part->fd, 0, SEEK_END);
    if (part->done == part->size)
        return true;
    CURLcode code = part->done < part->size ? fetch_rest(download, part, error) : CURLE_RANGE_ERROR;
    if (code == CURLE_RANGE_ERROR && start_over(part))
        code = fetch_rest(download, part, error);

    if (part->failure == EFBIG)
        start_over(part);
    if (part->failure)
        return fail_system(error, "cannot write %s: %s", part->path, strerror(part->failure));
    if (!judge(download, code, error))
        return false;
    return part->done == part->size ||
           fail_system(error, "only %" PRId64 " of %" PRId64 " bytes came while %s", part->done,
                       part->size, download->what);
}

/* Another prism may be fetching the same file. */
static bool await_turn(const Download *download, const Part *part, Error *error)
{
    while (flock(part->fd, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
        int64_t done = lseek(part->fd, 0, SEEK_END);
        if (!progress_report(download->progress, download->what, done, part->size, error))
            return false;
        poll(NULL, 0, PROGRESS_INTERVAL_MS);
    }
    return true;
}

static bool complete(Download *download, Part *part, const char *path, Error *error)
{
    if (!await_turn(download, part, error))
        return false;
    if (access(path, F_OK) == 0) {
        unlink(part->path);
        return true;
    }
    if (!fill(download, part, error))
        return false;
    if (fsync(part->fd) != 0 || rename(part->path, path) != 0)
        return fail_system(error, "cannot write %s: %s", path, strerror(errno));
    return true;
}

bool download_file(Download *download, const char *path, int64_t size, Error *error)
{
    if (!path_make_parents(path, error))
        return false;
    Part part = {string_format("%s.part", path), .size = size};
    part.fd = open(part.path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0600);
    bool ok = part.fd >= 0 ? complete(download, &part, path, error)
                           : fail_system(error, "cannot write %s: %s", part.path, strerror(errno));
    if (part.fd >= 0)
        close(part.fd);
    free(part.path);
    return ok;
}
