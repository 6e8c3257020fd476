/* Chooses what to compile: the code that has run, as far as it is reachable from where the machine
 * stands. */
#ifndef PH_TARGETS_STACK_ENGINE_SURVEY_H
#define PH_TARGETS_STACK_ENGINE_SURVEY_H

#include "targets/stack/engine/profile.h"
#include "targets/stack/optimize/optimizer.h"

enum {
    SM_MOST_CELLS = 20,
    /* Of the pending calls, at most this many of the latest are taken as inlined. */
    SM_MOST_PENDING_INLINED = 16,
};

/* What is known about one instruction. */
typedef struct {
    /* How many paths lead here, counted up to 2. It is 0 outside the region. */
    uint8_t arrivals;
    /* Into how many paths lifting has copied it. */
    uint8_t copies;
    /* Where calls go: how many returns there are, and 0 until the size is known. */
    uint8_t returns;
    bool was_called;
    uint16_t callee_size;
    uint32_t visitor;
} sm_survey_note;

/* The heap cells that are kept in variables, in ascending order. */
typedef struct {
    int64_t addresses[SM_MOST_CELLS];
    uint32_t count;
} sm_cells;

typedef struct {
    const sm_machine *machine;
    const sm_profile *profile;
    const ph_selection *selection;
    /* Code that has run less often is left out. */
    uint32_t least_count;
    /* A subroutine is inlined at all its calls, if it has at most this many instructions. */
    uint32_t inline_limit;

    sm_survey_note *notes;
    ph_words members;
    /* The instructions whose notes need clearing, besides the members. */
    ph_words touched;
    /* How many of the machine's pending calls count as inlined. */
    uint32_t pending_inlined;
} sm_survey;

/* The first five fields must be set, and `notes` must be clear or from an earlier survey. */
void sm_take_survey(sm_survey *survey, uint32_t start);

/* Asks just before a transformation whether it may be made. */
bool sm_may(const sm_survey *survey, sm_pass pass, uint32_t index);

/* For a call that the survey has met, or that a return which it has met goes back to. */
bool sm_is_inlined(const sm_survey *survey, uint32_t call);

/* The busiest cells that no computed address was seen to range over. */
sm_cells sm_choose_cells(const sm_survey *survey, ph_arena *scratch);

#endif
