#include "targets/stack/engine/survey.h"

enum { MOST_MEMBERS = 1 << 19, DEEPEST_INLINING = 8, TOO_LARGE = UINT16_MAX, MOST_TO_VISIT = 64 };

static const sm_instruction *instruction_at(const sm_survey *survey, uint32_t index)
{
    return &survey->machine->program->code.items[index];
}

bool sm_may(const sm_survey *survey, sm_pass pass, uint32_t index)
{
    return ph_own_is_on(survey->selection, &sm_passes[pass]) &&
           ph_permit_own(survey->selection, &sm_passes[pass],
                         instruction_at(survey, index)->position);
}

static bool is_warm(const sm_survey *survey, uint32_t index)
{
    return index != SM_NOWHERE && survey->profile->counts[index] >= survey->least_count;
}

static sm_survey_note *touch(sm_survey *survey, uint32_t index)
{
    PH_PUSH(survey->machine->context, survey->touched, index);
    return &survey->notes[index];
}

static uint32_t measure_callee(sm_survey *survey, uint32_t entry, unsigned depth);

typedef struct {
    uint32_t entry, size, returns;
    uint32_t to_visit[MOST_TO_VISIT], count;
} callee_walk;

static void plan_visit(sm_survey *survey, callee_walk *walk, uint32_t index)
{
    if (!is_warm(survey, index) || survey->notes[index].visitor == walk->entry + 1)
        return;
    touch(survey, index)->visitor = walk->entry + 1;
    if (walk->count == MOST_TO_VISIT)
        walk->size = TOO_LARGE;
    else
        walk->to_visit[walk->count++] = index;
}

static void visit(sm_survey *survey, callee_walk *walk, uint32_t index, unsigned depth)
{
    const sm_program *program = survey->machine->program;
    const sm_instruction *instruction = instruction_at(survey, index);
    walk->size++;
    walk->returns += instruction->op == SM_RETURN;
    if (instruction->op == SM_CALL)
        walk->size += measure_callee(survey, sm_target_of(program, instruction), depth + 1);
    else if (sm_has_target(instruction))
        plan_visit(survey, walk, sm_target_of(program, instruction));
    if (sm_falls_through(instruction))
        plan_visit(survey, walk, index + 1);
}

/* With all that it calls. One that calls itself is too large. */
static uint32_t measure_callee(sm_survey *survey, uint32_t entry, unsigned depth)
{
    if (survey->notes[entry].callee_size)
        return survey->notes[entry].callee_size;
    if (depth == DEEPEST_INLINING)
        return TOO_LARGE;
    sm_survey_note *note = touch(survey, entry);
    note->callee_size = TOO_LARGE;
    callee_walk walk = {.entry = entry, .size = 1};
    plan_visit(survey, &walk, entry);
    while (walk.count && walk.size <= survey->inline_limit)
        visit(survey, &walk, walk.to_visit[--walk.count], depth);
    if (walk.size <= survey->inline_limit && sm_may(survey, SM_PASS_INLINE, entry))
        note->callee_size = (uint16_t)walk.size;
    note->returns = (uint8_t)(walk.returns < 2 ? 1 : 2);
    return note->callee_size;
}

static uint32_t callee_of(const sm_survey *survey, uint32_t call)
{
    return sm_target_of(survey->machine->program, instruction_at(survey, call));
}

bool sm_is_inlined(const sm_survey *survey, uint32_t call)
{
    return survey->notes[callee_of(survey, call)].callee_size != TOO_LARGE;
}

static bool decide_inlining(sm_survey *survey, uint32_t call)
{
    return measure_callee(survey, callee_of(survey, call), 0) != TOO_LARGE;
}

static void add_paths(sm_survey *survey, uint32_t index, unsigned paths)
{
    sm_survey_note *note = &survey->notes[index];
    if (!note->arrivals)
        PH_PUSH(survey->machine->context, survey->members, index);
    note->arrivals = note->arrivals + paths < 2 ? 1 : 2;
}

static void arrive(sm_survey *survey, uint32_t index, unsigned paths)
{
    if (is_warm(survey, index) &&
        (survey->members.count < MOST_MEMBERS || survey->notes[index].arrivals))
        add_paths(survey, index, paths);
}

static void follow_call(sm_survey *survey, uint32_t call)
{
    uint32_t callee = callee_of(survey, call);
    if (!decide_inlining(survey, call)) {
        arrive(survey, callee, 1);
        return;
    }
    /* Each call has its own copy, so together they are one path. */
    sm_survey_note *note = &survey->notes[callee];
    if (!note->was_called)
        arrive(survey, callee, 1);
    note->was_called = true;
    arrive(survey, call + 1, note->returns);
}

static void follow_cases(sm_survey *survey, uint32_t index)
{
    const sm_site *site = sm_site_at(survey->profile, index);
    for (uint32_t i = 0; i < site->case_count; i++) {
        sm_value value = site->cases[i].value;
        if (instruction_at(survey, index)->op != SM_RETURN)
            arrive(survey, sm_place_of_line(survey->machine->program, value), 1);
        else if (!decide_inlining(survey, (uint32_t)sm_small_number(value) - 1))
            arrive(survey, (uint32_t)sm_small_number(value), 1);
    }
}

static void follow(sm_survey *survey, uint32_t index)
{
    const sm_instruction *instruction = instruction_at(survey, index);
    if (instruction->op == SM_CALL) {
        follow_call(survey, index);
        return;
    }
    if (sm_falls_through(instruction))
        arrive(survey, index + 1, 1);
    if (sm_has_target(instruction))
        arrive(survey, sm_target_of(survey->machine->program, instruction), 1);
    else if (instruction->op == SM_RETURN || sm_is_computed_jump(instruction))
        follow_cases(survey, index);
}

static void follow_pending_calls(sm_survey *survey)
{
    const sm_stack *calls = &survey->machine->calls;
    uint32_t count = 0;
    for (; count < SM_MOST_PENDING_INLINED && count < sm_depth(calls); count++) {
        uint32_t next = (uint32_t)sm_small_number(calls->top[-1 - (ptrdiff_t)count]);
        if (!decide_inlining(survey, next - 1))
            break;
        arrive(survey, next, 1);
    }
    survey->pending_inlined = count;
}

static void clear_notes(sm_survey *survey, ph_words *indices)
{
    while (indices->count)
        survey->notes[PH_POP(*indices)] = (sm_survey_note){0};
}

void sm_take_survey(sm_survey *survey, uint32_t start)
{
    clear_notes(survey, &survey->members);
    clear_notes(survey, &survey->touched);
    add_paths(survey, start, 2);
    follow_pending_calls(survey);
    for (uint32_t i = 0; i < survey->members.count; i++)
        follow(survey, survey->members.items[i]);
}
