#include "cli/interrupts.h"

#include "base/file.h"

#include <time.h>

/* A write to a named pipe may never end. */
enum { MOST_SECONDS_HELD = 5 };
/* It tells the watcher to stop, and means nothing if it comes from anywhere else. */
enum { WAKE_UP = SIGURG };

static void end_by(cli_interrupts *interrupts, int number)
{
    struct timespec deadline = {time(NULL) + MOST_SECONDS_HELD, 0};
    interrupts->is_interrupted = true;
    while (interrupts->holders &&
           pthread_cond_timedwait(&interrupts->changed, &interrupts->lock, &deadline) == 0)
        continue;
    if (interrupts->clean_up)
        interrupts->clean_up(interrupts->user);
    (void)raise(number);
    pthread_sigmask(SIG_SETMASK, &interrupts->usual_mask, NULL);
}

static void *watch(void *argument)
{
    cli_interrupts *interrupts = argument;
    for (bool is_over = false; !is_over;) {
        int number = WAKE_UP;
        sigwait(&interrupts->signals, &number);
        pthread_mutex_lock(&interrupts->lock);
        if (number != WAKE_UP)
            end_by(interrupts, number);
        is_over = interrupts->is_over;
        pthread_mutex_unlock(&interrupts->lock);
    }
    return NULL;
}

/* Whoever started the process may have switched some off, as nohup does. */
static bool is_fatal(const cli_interrupts *interrupts, int number)
{
    struct sigaction action;
    return !sigismember(&interrupts->usual_mask, number) && sigaction(number, NULL, &action) == 0 &&
           action.sa_handler == SIG_DFL;
}

void cli_watch_interrupts(cli_interrupts *interrupts)
{
    static const int numbers[] = {PH_INTERRUPTS};
    pthread_mutex_init(&interrupts->lock, NULL);
    pthread_cond_init(&interrupts->changed, NULL);
    pthread_sigmask(SIG_BLOCK, NULL, &interrupts->usual_mask);
    sigemptyset(&interrupts->signals);
    sigaddset(&interrupts->signals, WAKE_UP);
    for (size_t i = 0; i < PH_COUNT_OF(numbers); i++)
        if (is_fatal(interrupts, numbers[i]))
            sigaddset(&interrupts->signals, numbers[i]);

    /* Later threads inherit this, which leaves the signals to the watcher alone. */
    pthread_sigmask(SIG_BLOCK, &interrupts->signals, NULL);
    interrupts->has_watcher = pthread_create(&interrupts->watcher, NULL, watch, interrupts) == 0;
    if (!interrupts->has_watcher)
        pthread_sigmask(SIG_SETMASK, &interrupts->usual_mask, NULL);
}

void cli_stop_watching_interrupts(cli_interrupts *interrupts)
{
    if (interrupts->has_watcher) {
        pthread_mutex_lock(&interrupts->lock);
        interrupts->is_over = true;
        pthread_kill(interrupts->watcher, WAKE_UP);
        pthread_mutex_unlock(&interrupts->lock);
        pthread_join(interrupts->watcher, NULL);
        pthread_sigmask(SIG_SETMASK, &interrupts->usual_mask, NULL);
    }
    pthread_cond_destroy(&interrupts->changed);
    pthread_mutex_destroy(&interrupts->lock);
}

void cli_hold_interrupts(cli_interrupts *interrupts)
{
    if (!interrupts)
        return;
    pthread_mutex_lock(&interrupts->lock);
    while (interrupts->is_interrupted)
        pthread_cond_wait(&interrupts->changed, &interrupts->lock);
    interrupts->holders++;
    pthread_mutex_unlock(&interrupts->lock);
}

void cli_release_interrupts(cli_interrupts *interrupts)
{
    if (!interrupts)
        return;
    pthread_mutex_lock(&interrupts->lock);
    if (--interrupts->holders == 0)
        pthread_cond_broadcast(&interrupts->changed);
    pthread_mutex_unlock(&interrupts->lock);
}
