/* When a whole nest needs too many registers, or its outer loops do not step evenly, its inner
 * loops are rewritten each by itself. They then start from the old registers of the loops around
 * them, and what their guards would test on each entry is tested once, for the nest. */
#include "targets/riscv/addresses/plan.h"

typedef struct {
    rv_plan *whole, *part;
    /* What the whole must assume. */
    ph_condition *condition;
    /* By a variable of the part. */
    const ph_polynomial *meanings[PH_MOST_VARIABLES + 1];
} hoisting;

static void require(hoisting *h, ph_condition *condition)
{
    h->condition = ph_both(h->whole->nest, h->condition, condition);
}

static const ph_polynomial *translated(hoisting *h, const ph_polynomial *polynomial);

/* A quotient is made of inputs alone, so this goes one deep. */
static const ph_polynomial *meaning_of(hoisting *h, ph_monomial variable)
{
    const ph_nest_variable *own = &h->part->nest->variables[variable];
    if (h->meanings[variable])
        return h->meanings[variable];
    if (!own->value)
        return h->meanings[variable] =
                   ph_poly_divide(h->whole->arena, translated(h, own->polynomial),
                                  ph_poly_term(h->whole->arena, 1 << own->shift, 0));
    ph_form form = ph_form_in(h->whole->nest, own->value, h->part->draft->root->header);
    require(h, form.is_whole);
    return h->meanings[variable] = form.polynomial;
}

static const ph_polynomial *translated(hoisting *h, const ph_polynomial *polynomial)
{
    ph_arena *arena = h->whole->arena;
    const ph_polynomial *sum = ph_poly_term(arena, 0, 0);
    for (uint32_t i = 0; i < polynomial->count; i++) {
        const ph_polynomial *product = ph_poly_term(arena, 1, 0);
        PH_EACH_FACTOR (variable, polynomial->terms[i].monomial)
            product = ph_poly_multiply(arena, product, meaning_of(h, variable));
        sum = ph_poly_add(arena, sum, polynomial->terms[i].coefficient, product);
    }
    return sum;
}

static bool hoist_guard(rv_plan *whole, rv_plan *part, const uint8_t *limits)
{
    enum { CHECK_BITS = 62 };
    hoisting h = {.whole = whole, .part = part};
    const ph_block *header = part->draft->root->header;
    for (uint32_t i = 1; i < part->nest->variable_count; i++)
        if (limits[i])
            require(&h, ph_fits_unsigned(whole->nest, meaning_of(&h, i), limits[i], header));
    for (uint32_t i = 0; i < part->assumptions.check_count; i++)
        require(&h, ph_fits_unsigned(whole->nest, translated(&h, part->assumptions.checks[i]),
                                     CHECK_BITS, header));
    return ph_assume(&whole->assumptions, h.condition);
}

static void graft(rv_draft *whole, const rv_draft *part)
{
    for (const rv_draft_block *block = part->blocks; block < part->blocks + part->block_count;
         block++) {
        rv_draft_block *place = rv_draft_block_of(whole, block->block);
        uint32_t weight = place->weight;
        *place = *block;
        place->weight = weight;
    }
    rv_draft_loop *loops = rv_draft_loop_of(whole, part->root);
    for (uint32_t n = 0; n < part->loop_count; n++) {
        loops[n].on_entry = part->loops[n].on_entry;
        loops[n].steps = part->loops[n].steps;
    }
    if (part->guard.first) {
        part->guard.last->next = loops->on_entry.first;
        loops->on_entry.first = part->guard.first;
    }
    whole->next_virtual = part->next_virtual;
    whole->is_partial |= part->is_partial;
}

static bool add_part(rv_plan *whole, const ph_loop *loop)
{
    rv_draft *draft = rv_start_draft(whole->draft->site, loop);
    if (draft->failure)
        return false;
    draft->next_virtual = whole->draft->next_virtual;
    rv_plan *part = rv_start_plan(draft, true);
    rv_rewrite_nest(part);
    if (draft->failure)
        return false;
    const uint8_t *limits = ph_choose_limits(&part->assumptions);
    rv_compute_quotients(part, limits);
    if (!rv_finish_draft(draft) || !hoist_guard(whole, part, limits))
        return false;
    graft(whole->draft, draft);
    return true;
}

void rv_draft_parts(rv_draft *draft, uint32_t height)
{
    rv_site *site = draft->site;
    if (!site->forms[1])
        site->forms[1] = ph_new_form_table(site->lifted.function, site->arena);
    rv_plan *whole = rv_start_plan(draft, false);
    bool has_part = false;
    for (uint32_t i = draft->root->index + 1; i < draft->root->index_end; i++) {
        const ph_loop *loop = site->lifted.forest.loops[i];
        if (loop->height > height || loop->parent->height <= height ||
            !rv_has_unsigned_address(site, loop))
            continue;
        bool is_added = add_part(whole, loop);
        has_part |= is_added;
        draft->is_partial |= !is_added;
    }
    if (!has_part)
        rv_fail_draft(draft, "none of its inner loops can be rewritten");
    rv_write_guard(whole);
}
