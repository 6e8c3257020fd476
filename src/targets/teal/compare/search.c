/* The search's loop: each episode starts from a kept scenario, and changes it in steps. */
#include "targets/teal/compare/search.h"

enum {
    /* Enough for nearly every contract, and soon spent by a loop that never ends. */
    USUAL_BUDGET = TEAL_SIGNATURE_BUDGET,
    FEWEST_SCENARIOS = 4000,
    SCENARIOS_PER_INSTRUCTION = 8,
    MOST_SCENARIOS = 60000,
    /* Long runs use up the scenarios sooner. */
    COST_PER_SCENARIO = 2000,
    /* Repairs in a row that may reach nothing new. */
    PATIENCE = 24,
    FUEL = 200,
};

static void run_side(teal_search *s, teal_side *side, uint64_t budget)
{
    teal_run_settings settings = {.budget = budget, .hides_cost = true, .trace = &side->trace};
    side->outcome = teal_run(side->machine, &s->scenario, settings);
    s->total_cost += side->outcome->cost;
    s->fuel = FUEL;
}

static bool is_over(const teal_search *s)
{
    uint64_t spent = s->result.scenarios;
    if (s->total_cost > TEAL_LARGEST_BUDGET && s->total_cost / COST_PER_SCENARIO > spent)
        spent = s->total_cost / COST_PER_SCENARIO;
    return s->result.difference || spent >= s->settings.scenario_count;
}

/* The cheaper program may approve where the other runs out of budget. That is no difference unless
 * the dearer one cannot do with a great deal more. */
static bool run_both(teal_search *s)
{
    s->scenario.clock++;
    s->result.budget = USUAL_BUDGET;
    for (unsigned i = 0; i < 2; i++)
        run_side(s, &s->sides[i], USUAL_BUDGET);
    for (unsigned i = 0; i < 2; i++) {
        if (s->sides[i].outcome->verdict == TEAL_OUT_OF_BUDGET &&
            s->sides[!i].outcome->verdict == TEAL_APPROVED)
            run_side(s, &s->sides[i], s->result.budget = TEAL_LARGEST_BUDGET);
    }
    teal_verdict a = s->sides[0].outcome->verdict, b = s->sides[1].outcome->verdict;
    if (a == TEAL_CANNOT_RUN || b == TEAL_CANNOT_RUN)
        return false;
    return a == TEAL_APPROVED || b == TEAL_APPROVED || (a == TEAL_REJECTED && b == TEAL_REJECTED);
}

static void note_approval(teal_search *s)
{
    s->result.approved++;
    for (unsigned i = 0; i < 2; i++) {
        const teal_outcome *outcome = s->sides[i].outcome;
        teal_coverage *coverage = &s->result.coverage[i];
        if (outcome->cost > coverage->dearest_cost)
            coverage->dearest_cost = outcome->cost;
        if (outcome->greatest_height > coverage->greatest_height)
            coverage->greatest_height = outcome->greatest_height;
    }
}

/* Returns whether it reached anything new. */
static bool try_scenario(teal_search *s)
{
    s->result.scenarios++;
    if (run_both(s))
        s->result.difference = teal_find_difference(s);
    else
        s->result.undecided++;
    if (s->sides[0].outcome->verdict == TEAL_APPROVED &&
        s->sides[1].outcome->verdict == TEAL_APPROVED)
        note_approval(s);
    return teal_note_coverage(s);
}

/* Tries the scenario, and then changes to it, until the side approves. */
static void try_and_repair(teal_search *s, const teal_side *side, uint32_t patience)
{
    for (uint32_t idle = 0; !is_over(s); idle++) {
        if (try_scenario(s))
            idle = 0;
        if (is_over(s) || idle >= patience || side->outcome->verdict == TEAL_APPROVED ||
            !teal_repair(s, side))
            return;
    }
}

/* An approving scenario that meets the instruction, if there is one. */
static const teal_witness *witness_near(teal_search *s, teal_goal goal)
{
    const teal_way *chosen = NULL;
    uint32_t count = teal_way_count(&goal.side->code->items[goal.at]), first = teal_pick(s, count);
    for (uint32_t n = 0; n < count; n++) {
        const teal_way *way = teal_way_of(goal.side, goal.at, (first + n) % count);
        if (way->witness && (!chosen || way->is_approved > chosen->is_approved))
            chosen = way;
    }
    return chosen ? chosen->witness : NULL;
}

static bool turn_towards(teal_search *s, teal_goal goal)
{
    const teal_trace *trace = &goal.side->trace;
    const teal_decision *chosen = NULL;
    uint32_t visits = 0;
    for (uint32_t i = 0; i < trace->decisions.count; i++) {
        const teal_decision *decision = &trace->decisions.items[i];
        if (decision->at == goal.at && teal_one_in(s, ++visits))
            chosen = decision;
    }
    return chosen && teal_take_way(s, goal.side, chosen, goal.way);
}

static void pursue(teal_search *s, teal_goal goal)
{
    const teal_way *way = teal_way_of(goal.side, goal.at, goal.way);
    bool is_taken = way->witness && !teal_one_in(s, 3);
    teal_load_scenario(s, is_taken ? way->witness : witness_near(s, goal));
    run_side(s, goal.side, USUAL_BUDGET);
    /* Where the condition owes nothing to the facts, something earlier must change. */
    if (!is_taken && !turn_towards(s, goal))
        teal_probe(s, goal.side);
    try_and_repair(s, goal.side, way->is_hopeful ? PATIENCE : 0);
}

/* Takes them in turn, and drops those that are met. */
static bool next_goal(teal_search *s, teal_goal *goal)
{
    while (s->goals.count > 0) {
        s->next_goal = (s->next_goal + 1) % s->goals.count;
        *goal = s->goals.items[s->next_goal];
        const teal_way *way = teal_way_of(goal->side, goal->at, goal->way);
        if (!way->witness || (way->is_hopeful && !way->is_approved))
            return true;
        teal_goal last = PH_POP(s->goals);
        s->goals.items[s->next_goal] = last;
    }
    return false;
}

/* If only one side fails the check that was upset, the other may need help to get to the end. */
static void probe(teal_search *s, unsigned side)
{
    bool is_approving = s->approving.count > 0 && !teal_one_in(s, 16);
    teal_load_scenario(s, is_approving ? s->approving.items[teal_pick(s, s->approving.count)]
                                       : s->witnesses.items[teal_pick(s, s->witnesses.count)]);
    run_side(s, &s->sides[side], USUAL_BUDGET);
    for (unsigned tries = 0; tries < 4 && !teal_probe(s, &s->sides[side]); tries++) {
    }
    try_and_repair(s, &s->sides[!side], teal_one_in(s, 4) ? 4 : 0);
}

static void search(teal_search *s)
{
    /* Scenarios go about equally to goals and to probes. */
    uint64_t spent_on_goals = 0;
    while (!is_over(s)) {
        teal_goal goal;
        uint64_t before = s->result.scenarios;
        if (before == 0 || teal_one_in(s, 64)) {
            teal_load_scenario(s, NULL);
            try_and_repair(s, &s->sides[teal_pick(s, 2)], PATIENCE);
            if (s->scenario.facts.list.count == 0)
                return;
        } else if (spent_on_goals <= before / 2 && next_goal(s, &goal)) {
            pursue(s, goal);
            spent_on_goals += s->result.scenarios - before;
        } else {
            probe(s, teal_pick(s, 2));
        }
    }
}

static void record_difference(teal_search *s)
{
    for (unsigned i = 0; i < 2; i++) {
        const teal_side *side = &s->sides[i];
        uint32_t at = side->outcome->stopped_at;
        s->result.outcomes[i] = side->outcome;
        s->result.stops[i] = at < side->code->count ? side->code->items[at].origin : PH_NO_POSITION;
    }
    teal_fact_set *facts = &s->scenario.facts;
    const teal_witness *used = teal_save_scenario(s);
    teal_clear_facts(facts);
    for (uint32_t i = 0; i < used->count; i++)
        teal_set_fact(facts, &used->facts[i].key, used->facts[i].value)->is_present =
            used->facts[i].is_present;
    s->scenario.invent = NULL;
    s->result.scenario = &s->scenario;
}

teal_comparison teal_compare(teal_program *first, teal_program *second,
                             teal_comparison_settings settings)
{
    if (first->mode == TEAL_MODE_EITHER)
        first->mode = second->mode;
    second->mode = first->mode;
    if (settings.scenario_count == 0) {
        uint64_t count = FEWEST_SCENARIOS + SCENARIOS_PER_INSTRUCTION *
                                                ((uint64_t)first->code.count + second->code.count);
        settings.scenario_count = count < MOST_SCENARIOS ? count : MOST_SCENARIOS;
    }
    teal_search *s = PH_NEW(second->arena, teal_search);
    *s = (teal_search){.context = second->context,
                       .settings = settings,
                       .random = settings.seed,
                       .scratch = ph_arena_create(second->context),
                       .arena = second->arena};
    s->scenario = (teal_scenario){.facts.arena = &s->scratch, .invent = teal_invent, .user = s};
    teal_open_side(s, &s->sides[0], first);
    teal_open_side(s, &s->sides[1], second);
    teal_collect_constants(s, first);
    teal_collect_constants(s, second);

    search(s);
    for (unsigned i = 0; i < 2; i++)
        teal_sum_up_coverage(&s->sides[i], &s->result.coverage[i]);
    if (s->result.difference)
        record_difference(s);
    return s->result;
}
