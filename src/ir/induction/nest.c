/* One walk over a nest. A header's phi is first a variable of its own, and is solved when the walk
 * leaves its loop: the value that comes round the back edge then shows the step. */
#include "ir/induction/parts.h"

/* The room for variables doubles from here. */
enum { FIRST_ROOM = 32 };
/* A phi whose step holds another of its loop must wait for that one. */
enum { MOST_ROUNDS = 4 };

ph_variable ph_new_nest_variable(ph_nest *nest, ph_nest_variable variable)
{
    uint32_t count = nest->variable_count;
    if (count > PH_MOST_VARIABLES)
        return 0;
    if (count >= FIRST_ROOM && (count & (count - 1)) == 0) {
        ph_nest_variable *more = PH_RAW_ARRAY(nest->arena, ph_nest_variable, 2 * (size_t)count);
        nest->variables = memcpy(more, nest->variables, count * sizeof *more);
    }
    nest->variables[nest->variable_count++] = variable;
    return (ph_variable)count;
}

bool ph_has_kind(const ph_nest *nest, const ph_polynomial *polynomial, ph_variable_kind kind)
{
    for (uint32_t i = 0; i < polynomial->count; i++)
        PH_EACH_FACTOR (variable, polynomial->terms[i].monomial)
            if (nest->variables[variable].kind == kind)
                return true;
    return false;
}

const ph_loop *ph_varies_in(const ph_nest *nest, const ph_polynomial *polynomial)
{
    const ph_loop *innermost = NULL;
    for (uint32_t i = 0; i < polynomial->count; i++)
        PH_EACH_FACTOR (variable, polynomial->terms[i].monomial) {
            const ph_loop *loop = nest->variables[variable].loop;
            if (loop && (!innermost || loop->depth > innermost->depth))
                innermost = loop;
        }
    return innermost;
}

static ph_variable first_solved_phi(const ph_nest *nest, const ph_polynomial *polynomial)
{
    for (uint32_t i = 0; polynomial && i < polynomial->count; i++)
        PH_EACH_FACTOR (variable, polynomial->terms[i].monomial)
            if (nest->variables[variable].kind == PH_VARIABLE_PHI &&
                nest->variables[variable].polynomial)
                return (ph_variable)variable;
    return 0;
}

/* This ends because a solution holds only phis of the loops further out. */
const ph_polynomial *ph_expand_phis(const ph_nest *nest, const ph_polynomial *polynomial)
{
    for (ph_variable phi; (phi = first_solved_phi(nest, polynomial));)
        polynomial =
            ph_poly_substitute(nest->arena, polynomial, phi, nest->variables[phi].polynomial);
    return polynomial;
}

static ph_form after_loop(ph_nest *nest, ph_form form, const ph_loop *loop)
{
    form.polynomial = ph_expand_phis(nest, form.polynomial);
    if (!form.polynomial || ph_varies_in(nest, form.polynomial) != loop)
        return form;
    ph_nest_loop *state = ph_state_of(nest, loop);
    if (!state->has_trips)
        state->trips = ph_read_trips(nest, loop);
    state->has_trips = true;
    const ph_trips *trips = &state->trips;
    if (trips->test_count != state->exit_count || trips->is_counted == nest->never)
        return (ph_form){0};
    const ph_polynomial *last =
        ph_poly_substitute(nest->arena, form.polynomial, state->counter, trips->span);
    if (!last || ph_varies_in(nest, last) == loop)
        return (ph_form){0};
    return (ph_form){last, ph_both(nest, form.is_low_half, trips->is_counted),
                     ph_both(nest, form.is_whole, trips->is_counted)};
}

ph_form ph_unfinished_form(ph_nest *nest, ph_value *value, const ph_block *block)
{
    if (!ph_is_in_nest(nest, value))
        return ph_input_form(nest, value);
    ph_form form = nest->forms[value->index].form;
    for (const ph_loop *loop = ph_loop_of(nest->forest, value->block);
         form.polynomial && !ph_loop_has(nest->forest, loop, block); loop = loop->parent)
        form = after_loop(nest, form, loop);
    return form;
}

ph_form ph_form_in(ph_nest *nest, ph_value *value, const ph_block *block)
{
    ph_form form = ph_unfinished_form(nest, value, block);
    form.polynomial = ph_expand_phis(nest, form.polynomial);
    if (!form.polynomial || ph_has_kind(nest, form.polynomial, PH_VARIABLE_PHI))
        return (ph_form){0};
    return form;
}

static ph_form operand_form(ph_nest *nest, ph_value *operand, const ph_block *block, unsigned depth)
{
    (void)depth;
    return ph_unfinished_form(nest, operand, block);
}

/* The one form of what reaches a phi from inside `loop`, or from outside it. With no loop, every
 * edge is from outside. */
static ph_form merged_form(ph_nest *nest, const ph_value *phi, const ph_loop *loop,
                           bool from_inside)
{
    ph_form merged = {0};
    for (uint32_t n = 0; n < phi->count; n++) {
        if ((loop && ph_loop_has(nest->forest, loop, phi->block->predecessors[n])) != from_inside)
            continue;
        ph_form form = ph_unfinished_form(nest, phi->operands[n], phi->block);
        if (!form.polynomial ||
            (merged.polynomial && !ph_poly_equal(merged.polynomial, form.polynomial)))
            return (ph_form){0};
        merged = (ph_form){form.polynomial, ph_both(nest, merged.is_low_half, form.is_low_half),
                           ph_both(nest, merged.is_whole, form.is_whole)};
    }
    return merged;
}

static ph_form unsolved_form(ph_nest *nest, const ph_loop *loop)
{
    ph_variable variable =
        ph_new_nest_variable(nest, (ph_nest_variable){.kind = PH_VARIABLE_PHI, .loop = loop});
    if (!variable)
        return (ph_form){0};
    ph_condition *to_come = PH_NEW_ARRAY(nest->arena, ph_condition, 2);
    return (ph_form){ph_poly_term(nest->arena, 1, variable), &to_come[0], &to_come[1]};
}

/* `next` is what the phi becomes. It is the phi plus a step, or else does not depend on the phi,
 * which then trails another value by one iteration. */
static const ph_polynomial *solution_of(ph_nest *nest, const ph_loop *loop, ph_form phi,
                                        const ph_polynomial *first, const ph_polynomial *next)
{
    ph_arena *arena = nest->arena;
    ph_variable counter = ph_counter_of(nest, loop);
    const ph_polynomial *step = ph_poly_add(arena, next, -1, phi.polynomial);
    if (step && ph_varies_in(nest, step) == loop) {
        ph_line line = ph_poly_split(arena, next, counter);
        const ph_polynomial *before = ph_poly_add(arena, line.start, -1, line.slope);
        if (!before || ph_varies_in(nest, line.start) == loop ||
            ph_varies_in(nest, line.slope) == loop || !ph_poly_equal(before, first))
            return NULL;
        step = line.slope;
    }
    return ph_poly_add(arena, first, 1,
                       ph_poly_multiply(arena, step, ph_poly_term(arena, 1, counter)));
}

static bool solve_phi(ph_nest *nest, const ph_loop *loop, const ph_value *phi)
{
    ph_form own = nest->forms[phi->index].form;
    ph_variable variable = own.polynomial ? ph_poly_as_variable(own.polynomial) : 0;
    if (!variable || nest->variables[variable].polynomial)
        return false;
    ph_form next = merged_form(nest, phi, loop, true);
    ph_form first = next.polynomial ? merged_form(nest, phi, loop, false) : next;
    const ph_polynomial *solution =
        first.polynomial
            ? solution_of(nest, loop, own, first.polynomial, ph_expand_phis(nest, next.polynomial))
            : NULL;
    if (!solution)
        return false;
    nest->variables[variable].polynomial = solution;
    *own.is_low_half =
        (ph_condition){.kind = PH_CONDITION_BOTH, .parts = {first.is_low_half, next.is_low_half}};
    *own.is_whole =
        (ph_condition){.kind = PH_CONDITION_BOTH, .parts = {first.is_whole, next.is_whole}};
    return true;
}

static void solve_loop(ph_nest *nest, const ph_loop *loop)
{
    bool has_progressed = true;
    for (unsigned round = 0; has_progressed && round < MOST_ROUNDS; round++) {
        has_progressed = false;
        PH_EACH_PHI (phi, loop->header)
            has_progressed |= solve_phi(nest, loop, phi);
    }
}

static void visit_block(ph_nest *nest, const ph_block *block)
{
    const ph_loop *loop = ph_loop_of(nest->forest, block);
    PH_EACH_VALUE (value, block) {
        ph_form form = value->op != PH_OP_PHI
                           ? ph_combine_forms(nest, value, block, operand_form, 0)
                       : block == loop->header ? unsolved_form(nest, loop)
                                               : merged_form(nest, value, NULL, false);
        nest->forms[value->index] = (ph_known_form){form, nest};
    }
    for (uint32_t n = 0; n < block->successor_count; n++)
        for (const ph_loop *left = loop; left && left != nest->root->parent &&
                                         !ph_loop_has(nest->forest, left, block->successors[n]);
             left = left->parent)
            ph_state_of(nest, left)->exit_count++;
}

static void walk(ph_nest *nest)
{
    for (uint32_t place = nest->root->first; place < nest->root->end; place++) {
        const ph_block *block = nest->forest->order[place];
        visit_block(nest, block);
        for (const ph_loop *loop = ph_loop_of(nest->forest, block);
             loop && loop != nest->root->parent && loop->end == place + 1; loop = loop->parent)
            solve_loop(nest, loop);
    }
}

/* Trips that were counted during the walk may hold phis, so each loop is counted again. */
static void finish(ph_nest *nest)
{
    for (uint32_t i = 1; i < nest->variable_count; i++)
        if (nest->variables[i].kind == PH_VARIABLE_PHI)
            nest->variables[i].polynomial = ph_expand_phis(nest, nest->variables[i].polynomial);
    for (uint32_t i = nest->root->index_end; i-- > nest->root->index;) {
        const ph_loop *loop = nest->forest->loops[i];
        ph_trips trips = ph_read_trips(nest, loop);
        if (trips.span && (ph_has_kind(nest, trips.span, PH_VARIABLE_PHI) ||
                           ph_has_kind(nest, trips.step, PH_VARIABLE_PHI)))
            trips = (ph_trips){.is_bounded = nest->never, .is_counted = nest->never};
        ph_state_of(nest, loop)->trips = trips;
        ph_state_of(nest, loop)->has_trips = true;
    }
}

ph_known_form *ph_new_form_table(const ph_function *function, ph_arena *arena)
{
    return PH_NEW_ARRAY(arena, ph_known_form, function->value_limit);
}

ph_nest *ph_analyze_nest(ph_arena *arena, const ph_loop_forest *forest, const ph_loop *root,
                         ph_known_form *table, ph_value *const *at_hand, uint32_t at_hand_count)
{
    uint32_t loop_count = root->index_end - root->index;
    assert(loop_count <= PH_MOST_NESTED_LOOPS && root->height <= PH_DEEPEST_NEST);
    ph_nest *nest = PH_NEW(arena, ph_nest);
    *nest = (ph_nest){.arena = arena,
                      .forest = forest,
                      .root = root,
                      .at_hand = PH_COPY_ARRAY(arena, ph_value *, at_hand, at_hand_count),
                      .at_hand_count = at_hand_count,
                      .forms = table,
                      .loops = PH_NEW_ARRAY(arena, ph_nest_loop, loop_count),
                      .variables = PH_RAW_ARRAY(arena, ph_nest_variable, FIRST_ROOM),
                      .never = PH_NEW(arena, ph_condition)};
    ph_new_nest_variable(nest, (ph_nest_variable){0});
    for (uint32_t i = 0; i < loop_count; i++)
        nest->loops[i].counter =
            ph_new_nest_variable(nest, (ph_nest_variable){.kind = PH_VARIABLE_COUNTER,
                                                          .loop = forest->loops[root->index + i]});
    walk(nest);
    finish(nest);
    return nest;
}

const ph_trips *ph_trips_of(const ph_nest *nest, const ph_loop *loop)
{
    return &ph_state_of(nest, loop)->trips;
}

ph_variable ph_counter_of(const ph_nest *nest, const ph_loop *loop)
{
    return ph_state_of(nest, loop)->counter;
}
