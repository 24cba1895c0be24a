#include "tui/signals.h"

#include "search/base/clock.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <unistd.h>

static int ends[2] = {-1, -1};
static int fatal;

static void note(int number)
{
    int saved = errno;
    unsigned char byte = (unsigned char)number;
    (void)!write(ends[1], &byte, 1);
    errno = saved;
}

static void handle(int number, void (*handler)(int))
{
    struct sigaction action = {.sa_handler = handler, .sa_flags = SA_RESTART};
    sigaction(number, &action, NULL);
}

/* A signal that the parent ignores, as under nohup, stays ignored. */
static void listen_for(int number, void (*handler)(int))
{
    struct sigaction before;
    if (sigaction(number, NULL, &before) == 0 && before.sa_handler != SIG_IGN)
        handle(number, handler);
}

/* Returns when the process is continued. */
static void stop(pid_t whom, void (*handler)(int))
{
    sigset_t stops;
    sigemptyset(&stops);
    sigaddset(&stops, SIGTSTP);
    clock_hold();
    handle(SIGTSTP, SIG_DFL);
    kill(whom, SIGTSTP);
    pthread_sigmask(SIG_UNBLOCK, &stops, NULL);
    handle(SIGTSTP, handler);
    clock_release();
}

/* With no screen, there is nothing to put away first. */
static void stop_at_once(int number)
{
    int saved = errno;
    stop(getpid(), stop_at_once);
    errno = saved;
}

void signals_install(void)
{
    handle(SIGPIPE, SIG_IGN);
    handle(SIGXFSZ, SIG_IGN);
    if (ends[0] >= 0 || pipe2(ends, O_CLOEXEC | O_NONBLOCK) != 0)
        return;
    listen_for(SIGINT, note);
    listen_for(SIGTERM, note);
    listen_for(SIGHUP, note);
    listen_for(SIGTSTP, stop_at_once);
}

void signals_install_for_screen(void)
{
    listen_for(SIGTSTP, note);
    handle(SIGWINCH, note);
}

int signals_fd(void)
{
    return ends[0];
}

Signals signals_take(void)
{
    Signals signals = {0};
    for (unsigned char number; read(ends[0], &number, 1) == 1;) {
        signals.suspend |= number == SIGTSTP;
        signals.resized |= number == SIGWINCH;
        if (number != SIGTSTP && number != SIGWINCH && (!fatal || fatal == SIGINT))
            fatal = number;
    }
    signals.ending = fatal != 0;
    signals.only_interrupt = fatal == SIGINT;
    return signals;
}

void signals_forgive(void)
{
    fatal = 0;
}

/* The whole group stops, so that a `make` or a script above prism gives the shell back too. */
void signals_suspend(void)
{
    stop(0, note);
}

void signals_die_if_asked(void)
{
    if (!fatal)
        return;
    handle(fatal, SIG_DFL);
    raise(fatal);
}

void signals_die_if_unread(void)
{
    struct pollfd output = {.fd = STDOUT_FILENO};
    if (poll(&output, 1, 0) == 1 && output.revents & POLLERR)
        fatal = SIGPIPE;
    signals_die_if_asked();
}
