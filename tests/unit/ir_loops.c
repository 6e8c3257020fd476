/* The loop forest of random graphs against the definition of a natural loop. */
#include "fixture.h"

#include "ir/analysis.h"
#include "ir/cfg_edit.h"
#include "ir/constant.h"
#include "ir/loops.h"

enum { BLOCKS = 12, GRAPHS = 3000 };

static ph_function *random_function(fixture *test, ph_module *module)
{
    ph_function *function = ph_new_function(module, module->void_type);
    ph_block *blocks[BLOCKS];
    for (unsigned i = 0; i < BLOCKS; i++)
        blocks[i] = ph_new_block(function);
    for (unsigned i = 0; i < BLOCKS; i++) {
        ph_block *next = blocks[i + 1 < BLOCKS ? i + 1 : i];
        ph_block *other = blocks[1 + random_below(test, BLOCKS - 1)];
        ph_end_with_branch(function, blocks[i], ph_bool(module, true), next,
                           random_below(test, 3) ? other : next);
    }
    function->entry = blocks[0];
    ph_require(function, PH_DOMINATORS);
    return function;
}

/* A bit for each block that reaches a back edge to the header without passing it. */
static unsigned natural_loop(const ph_function *function, const ph_block *header)
{
    unsigned members = 0;
    for (unsigned round = 0; round < BLOCKS; round++)
        PH_EACH_BLOCK (block, function)
            for (uint32_t n = 0; n < block->successor_count; n++) {
                const ph_block *to = block->successors[n];
                if (to == header ? ph_dominates(header, block) : members >> to->index & 1)
                    members |= 1U << block->index;
            }
    return members;
}

static void check_loop(const ph_loop_forest *forest, const ph_loop *loop, uint32_t index)
{
    assert_int_equal(loop->index, index);
    assert_ptr_equal(forest->order[loop->first], loop->header);
    assert_int_equal(loop->depth, loop->parent ? loop->parent->depth + 1 : 1);
    uint32_t height = 0, next_index = index + 1;
    for (const ph_loop *child = loop->first_child; child; child = child->next_sibling) {
        assert_true(child->parent == loop && child->index == next_index);
        assert_true(loop->first < child->first && child->end <= loop->end);
        height = child->height > height ? child->height : height;
        next_index = child->index_end;
    }
    assert_int_equal(loop->height, height + 1);
    assert_int_equal(loop->index_end, next_index);
}

static void loops_are_the_natural_ones(void **state)
{
    fixture *test = *state;
    ph_module *module = ph_new_module(&test->context);
    unsigned nested = 0, irreducible = 0;
    for (unsigned graph = 0; graph < GRAPHS; graph++) {
        ph_function *function = random_function(test, module);
        ph_loop_forest forest = ph_find_loops(function, &function->arena);
        PH_EACH_BLOCK (header, function) {
            const ph_loop *loop = ph_loop_of(&forest, header);
            unsigned members = 0;
            PH_EACH_BLOCK (block, function)
                if (loop && loop->header == header && ph_loop_has(&forest, loop, block))
                    members |= 1U << block->index;
            assert_int_equal(members, natural_loop(function, header));
            for (uint32_t n = 0; n < header->successor_count; n++)
                if (header->successors[n]->index > header->index)
                    assert_true(forest.places[header->successors[n]->index] >
                                forest.places[header->index]);
        }
        for (uint32_t i = 0; i < forest.loop_count; i++) {
            check_loop(&forest, forest.loops[i], i);
            nested += forest.loops[i]->depth > 2;
            irreducible += forest.loops[i]->is_irreducible;
        }
        ph_remove_function(function);
    }
    assert_true(nested && irreducible);
}

int main(void)
{
    const struct CMUnitTest tests[] = {TEST(loops_are_the_natural_ones)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
