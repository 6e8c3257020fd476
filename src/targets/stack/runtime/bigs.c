#include "targets/stack/runtime/bigs.h"

#include "targets/stack/runtime/heap.h"

#include <stdlib.h>

enum {
    LEAST_SIZE_CLASS = 2,
    /* Garbage of this size is still in the cache when it is used again. */
    LEAST_ALLOWANCE = 128 << 10,
    MOST_EXTRA_ALLOWANCE = 512 << 10,
    /* What malloc() adds to a number's two blocks. */
    ALLOCATOR_OVERHEAD = 32,
    /* GMP's working memory, as a multiple of the result. */
    WORKING_FACTOR = 5,
    /* The system is asked for this much beyond what is needed, so that it need seldom be asked. */
    HEADROOM = 1 << 20,
    /* The working memory for a smaller number fits in that. */
    LEAST_PROBED_CLASS = 15,
};

_Static_assert(GMP_NUMB_BITS == 64, "a small number fits one limb");

static unsigned size_class_for(size_t limbs)
{
    uint64_t last = (limbs - 1) | ((1U << LEAST_SIZE_CLASS) - 1);
    return 64 - (unsigned)__builtin_clzll(last);
}

static uint64_t size_in_bytes(unsigned size_class)
{
    return ((uint64_t)sizeof(mp_limb_t) << size_class) + sizeof(sm_big) + ALLOCATOR_OVERHEAD;
}

static bool fits_small(mpz_srcptr number, sm_value *value)
{
    if (mpz_size(number) > 1)
        return false;
    uint64_t magnitude = mpz_getlimbn(number, 0);
    bool is_negative = mpz_sgn(number) < 0;
    if (magnitude > (uint64_t)SM_MAX_SMALL + is_negative)
        return false;
    *value = sm_small(is_negative ? -(int64_t)magnitude : (int64_t)magnitude);
    return true;
}

void sm_set_up_bigs(sm_machine *machine)
{
    sm_bigs *bigs = &machine->bigs;
    const sm_constants *pool = &machine->program->constants;
    uint32_t count = pool->pooled.count;
    bigs->allowance = LEAST_ALLOWANCE;
    bigs->constants = ph_resize(machine->context, NULL, count, sizeof(sm_value));
    bigs->big_constants = ph_resize(machine->context, NULL, count, sizeof(sm_big));
    for (uint32_t i = 0; i < count; i++) {
        const sm_pooled *pooled = pool->pooled.items[i];
        sm_big *big = &bigs->big_constants[i];
        if (!fits_small(mpz_roinit_n(big->number, pooled->limbs, pooled->size),
                        &bigs->constants[i])) {
            bigs->constants[i] = sm_big_value(big);
            bigs->were_used = true;
        }
    }
}

static void free_list(sm_machine *machine, sm_big **list)
{
    while (*list) {
        sm_big *big = *list;
        *list = big->next;
        machine->memory_left += size_in_bytes(big->size_class);
        mpz_clear(big->number);
        free(big);
    }
}

void sm_release_spare_bigs(sm_machine *machine)
{
    for (unsigned i = 0; i < SM_SIZE_CLASSES; i++)
        free_list(machine, &machine->bigs.spare[i]);
}

void sm_release_bigs(sm_machine *machine)
{
    sm_release_spare_bigs(machine);
    free_list(machine, &machine->bigs.in_use);
    ph_free(machine->context, machine->bigs.constants);
    ph_free(machine->context, machine->bigs.big_constants);
}

static void make_spare(sm_bigs *bigs, sm_big *big)
{
    big->next = bigs->spare[big->size_class];
    bigs->spare[big->size_class] = big;
}

static void mark(const sm_value *values, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (!sm_is_small(values[i]))
            sm_big_of(values[i])->is_marked = true;
}

/* Returns the size of what survives. */
static uint64_t sweep(sm_bigs *bigs)
{
    uint64_t live = 0;
    for (sm_big **link = &bigs->in_use, *big; (big = *link);) {
        if (big->is_marked) {
            big->is_marked = false;
            live += size_in_bytes(big->size_class);
            link = &big->next;
        } else {
            *link = big->next;
            make_spare(bigs, big);
        }
    }
    return live;
}

void sm_collect(sm_machine *machine, sm_value a, sm_value b)
{
    mark((sm_value[]){a, b}, 2);
    mark(machine->stack.bottom, sm_depth(&machine->stack));
    uint64_t roots = sm_depth(&machine->stack) + sm_visit_big_cells(&machine->heap, mark);
    /* Waiting in proportion to this collection's work keeps the total linear. */
    uint64_t scanned = roots * sizeof(sm_value);
    uint64_t work = sweep(&machine->bigs) / 2 + scanned;
    /* While the garbage fits the cache, waiting longer costs nothing. */
    work += scanned < MOST_EXTRA_ALLOWANCE / 4 ? 4 * scanned : MOST_EXTRA_ALLOWANCE;
    machine->bigs.allowance = (int64_t)(work + LEAST_ALLOWANCE);
}

bool sm_collection_is_due(const sm_machine *machine, size_t limbs)
{
    if (machine->bigs.allowance < 0)
        return true;
    unsigned size_class = size_class_for(limbs);
    return size_class >= SM_SIZE_CLASSES ||
           (!machine->bigs.spare[size_class] &&
            (WORKING_FACTOR + 1) * size_in_bytes(size_class) > machine->memory_left);
}

static uint64_t working_size(size_t limbs)
{
    return WORKING_FACTOR * (uint64_t)limbs * sizeof(mp_limb_t);
}

/* The system may have less than the limit. HEADROOM is left even when `headroom` is used up. */
static void probe_system(sm_machine *machine, uint64_t size)
{
    machine->bigs.headroom -= (int64_t)size;
    if (machine->bigs.headroom >= 0)
        return;
    void *volatile probe = malloc((size_t)size + 2 * (size_t)HEADROOM);
    if (!probe)
        sm_raise(machine, SM_FAULT_MEMORY_LIMIT);
    free(probe);
    machine->bigs.headroom = HEADROOM;
}

void sm_need_room_for(sm_machine *machine, size_t limbs)
{
    uint64_t size = working_size(limbs);
    sm_charge(machine, size);
    machine->memory_left += size;
    probe_system(machine, size);
}

static sm_big *allocate(sm_machine *machine, unsigned size_class)
{
    size_t limbs = (size_t)1 << size_class;
    sm_need_room_for(machine, limbs);
    sm_charge(machine, size_in_bytes(size_class));
    sm_big *big = malloc(sizeof *big);
    if (!big)
        sm_raise(machine, SM_FAULT_MEMORY_LIMIT);
    *big = (sm_big){.size_class = (uint8_t)size_class};
    mpz_init2(big->number, limbs * GMP_NUMB_BITS);
    return big;
}

sm_big *sm_new_big(sm_machine *machine, size_t limbs)
{
    sm_bigs *bigs = &machine->bigs;
    unsigned size_class = size_class_for(limbs);
    if (size_class >= SM_SIZE_CLASSES)
        sm_raise(machine, SM_FAULT_MEMORY_LIMIT);
    sm_big *big = bigs->spare[size_class];
    if (big && size_class >= LEAST_PROBED_CLASS)
        probe_system(machine, working_size(limbs));
    if (big)
        bigs->spare[size_class] = big->next;
    else
        big = allocate(machine, size_class);
    big->next = bigs->in_use;
    bigs->in_use = big;
    return big;
}

sm_value sm_finish_big(sm_machine *machine, sm_big *big)
{
    sm_bigs *bigs = &machine->bigs;
    sm_value value;
    if (fits_small(big->number, &value)) {
        bigs->in_use = big->next;
        make_spare(bigs, big);
        return value;
    }
    bigs->allowance -= (int64_t)size_in_bytes(big->size_class);
    bigs->were_used = true;
    return sm_big_value(big);
}
