/* Ends the process on an interrupt, but not while that would leave a temporary file behind.
 *
 * ph_write_file() sees to this for one thread and one file. This is for commands with more. */
#ifndef PH_CLI_INTERRUPTS_H
#define PH_CLI_INTERRUPTS_H

#include <pthread.h>
#include <signal.h>
#include <stdbool.h>

typedef struct {
    /* Called on another thread, just before the end, when nothing is held. May be null. */
    void (*clean_up)(void *user);
    void *user;

    sigset_t signals, usual_mask;
    pthread_t watcher;
    bool has_watcher;

    pthread_mutex_t lock;
    pthread_cond_t changed;
    unsigned holders;
    bool is_interrupted, is_over;
} cli_interrupts;

/* Call these two while there is no other thread. The caller sets only the first two fields. */
void cli_watch_interrupts(cli_interrupts *interrupts);
void cli_stop_watching_interrupts(cli_interrupts *interrupts);

/* An interrupt waits for what is between these. After one, the first does not return. Both do
 * nothing if they are given null. */
void cli_hold_interrupts(cli_interrupts *interrupts);
void cli_release_interrupts(cli_interrupts *interrupts);

#endif
