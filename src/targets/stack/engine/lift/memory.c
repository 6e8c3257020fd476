/* Lifts loads and stores. A cell is in a variable, in the array of near cells, or anywhere. */
#include "targets/stack/engine/lift/lifter.h"

#include "targets/stack/runtime/heap.h"

typedef struct {
    enum { IN_VARIABLE, NEAR, ANYWHERE } kind;
    uint32_t variable;
    sm_term *address;
} cell;

/* How many of the cells in variables lie below the address. */
static uint32_t rank_of(const sm_cells *cells, int64_t address)
{
    uint32_t rank = 0;
    while (rank < cells->count && cells->addresses[rank] < address)
        rank++;
    return rank;
}

static cell locate_constant(const sm_region *region, sm_term *address)
{
    if (!sm_is_near(&region->machine->heap, address->value))
        return (cell){.kind = ANYWHERE, .address = address};
    const sm_cells *cells = &region->assumptions.cells;
    uint32_t rank = rank_of(cells, sm_small_number(address->value));
    if (rank < cells->count && cells->addresses[rank] == sm_small_number(address->value))
        return (cell){.kind = IN_VARIABLE, .variable = SM_FIRST_CELL + rank, .address = address};
    return (cell){.kind = NEAR, .address = address};
}

/* The addresses around this one that are not in variables. */
static sm_range gap_around(const sm_cells *cells, int64_t address)
{
    uint32_t rank = rank_of(cells, address);
    return (sm_range){rank ? cells->addresses[rank - 1] + 1 : SM_MIN_SMALL,
                      rank < cells->count ? cells->addresses[rank] - 1 : SM_MAX_SMALL};
}

/* Checks that a computed address is of the kind that it has been so far. */
static cell locate(sm_lifter *lifter, sm_path *path, sm_term *address)
{
    sm_region *region = lifter->region;
    if (sm_is_constant_term(address))
        return locate_constant(region, address);
    sm_range seen = sm_current_site(lifter, path)->addresses;
    if (sm_is_single(seen)) {
        cell usual = locate_constant(region, sm_number_term(region, seen.low));
        if (usual.kind == IN_VARIABLE) {
            sm_check(lifter, path, (sm_test){SM_EQ, address, usual.address});
            return usual;
        }
    }
    const sm_cells *cells = &region->assumptions.cells;
    sm_range gap = gap_around(cells, seen.low);
    sm_range near = {region->machine->heap.first, region->machine->heap.end - 1};
    if (sm_covers(near, seen) && !sm_is_empty(sm_overlap(gap, near))) {
        sm_check_range(lifter, path, address, sm_overlap(gap, near));
        return (cell){.kind = NEAR, .address = address};
    }
    if (cells->count)
        sm_check_range(lifter, path, address, gap);
    return (cell){.kind = ANYWHERE, .address = address};
}

static void remember(sm_path *path, sm_term *address, sm_term *value)
{
    memmove(path->known_cells + 1, path->known_cells, (SM_KNOWN_CELLS - 1) * sizeof(sm_known_cell));
    path->known_cells[0] = (sm_known_cell){address, value};
}

static void forget_aliases(sm_path *path, const sm_term *address)
{
    for (sm_known_cell *known = path->known_cells; known < path->known_cells + SM_KNOWN_CELLS;
         known++)
        if (known->address && (known->address == address || !sm_is_small_constant(address) ||
                               !sm_is_small_constant(known->address)))
            known->address = NULL;
}

sm_term *sm_lift_load(sm_lifter *lifter, sm_path *path, sm_term *address)
{
    for (unsigned i = 0; i < SM_KNOWN_CELLS; i++)
        if (path->known_cells[i].address == address)
            return path->known_cells[i].value;
    cell from = locate(lifter, path, address);
    if (from.kind == IN_VARIABLE)
        return path->variables[from.variable];
    sm_term *value = from.kind == NEAR
                         ? sm_emit_load(lifter, path, address, 0)
                         : sm_emit_service(lifter, path, SM_SERVE_LOAD, address, NULL);
    value->action.is_from_heap = true;
    value->is_small = !sm_may_be_big(lifter->region->assumptions.heap_values);
    remember(path, address, value);
    return value;
}

static void store(sm_lifter *lifter, sm_path *path, cell to, sm_term *value)
{
    sm_share(value);
    if (to.kind == IN_VARIABLE) {
        sm_set_variable(path, to.variable, value);
        return;
    }
    if (to.kind == NEAR)
        sm_emit(lifter, path, (sm_action){.code = SM_DO_STORE}, to.address, value);
    else
        sm_emit_service(lifter, path, SM_SERVE_STORE, to.address, value);
    forget_aliases(path, to.address);
    remember(path, to.address, value);
}

static bool heap_is_narrow(const sm_lifter *lifter)
{
    return !sm_covers(lifter->region->assumptions.heap_values, SM_ANY_SMALL);
}

void sm_lift_store(sm_lifter *lifter, sm_path *path, sm_term *address, sm_term *value)
{
    cell to = locate(lifter, path, address);
    if (to.kind != IN_VARIABLE && heap_is_narrow(lifter))
        sm_check_range(lifter, path, value, lifter->region->assumptions.heap_values);
    else if (to.kind == NEAR && !value->is_small && sm_current_site(lifter, path)->is_wide)
        to.kind = ANYWHERE; /* the collector must hear of it */
    else if (to.kind == NEAR)
        sm_check_small(lifter, path, value);
    store(lifter, path, to, value);
}

/* What was read cannot be read again, so here the check of the value comes after the instruction.
 * The run-time support does the store, and notes the value for the profile. */
void sm_lift_read(sm_lifter *lifter, sm_path *path, sm_term *address)
{
    const sm_assumptions *assumptions = &lifter->region->assumptions;
    bool reads_number = sm_current(lifter, path)->op == SM_READ_NUMBER;
    cell to = locate(lifter, path, address);
    sm_term *value = sm_emit_service(
        lifter, path, reads_number ? SM_SERVE_READ_NUMBER : SM_SERVE_READ_CHARACTER, NULL, NULL);
    value->is_small = !reads_number;
    if (reads_number)
        sm_check(lifter, path,
                 (sm_test){SM_NE, value, sm_constant_term(lifter->region, SM_NO_VALUE)});
    if (to.kind == NEAR)
        to.kind = ANYWHERE;
    store(lifter, path, to, value);
    sm_finish_instruction(lifter, path, path->index + 1);
    if (to.kind != IN_VARIABLE && heap_is_narrow(lifter))
        sm_check_range(lifter, path, value, assumptions->heap_values);
    else if (!assumptions->expects_bigs)
        sm_check_small(lifter, path, value);
    value->is_small |= !assumptions->expects_bigs;
}
