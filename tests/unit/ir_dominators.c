/* Dominators of random graphs, against their definition. */
#include "fixture.h"

#include "ir/analysis.h"
#include "ir/cfg_edit.h"

enum { GRAPHS = 3000, BLOCKS = 16, MOST_SUCCESSORS = 3 };

static ph_function *random_graph(fixture *test, ph_module *module, bool has_merge_blocks)
{
    ph_function *function = ph_new_function(module, module->void_type);
    ph_block *blocks[BLOCKS];
    for (unsigned i = 0; i < BLOCKS; i++)
        blocks[i] = ph_new_block(function);
    function->entry = blocks[0];
    for (unsigned i = 0; i < BLOCKS; i++) {
        ph_block *successors[MOST_SUCCESSORS];
        unsigned successor_count = 1 + random_below(test, MOST_SUCCESSORS);
        for (unsigned n = 0; n < successor_count; n++)
            successors[n] =
                blocks[1 + (random_below(test, 2) ? i : random_below(test, BLOCKS)) % (BLOCKS - 1)];
        ph_set_successors(function, blocks[i], successors, successor_count);
        if (has_merge_blocks && random_below(test, 3) == 0)
            blocks[i]->header.merge = blocks[1 + random_below(test, BLOCKS - 1)];
    }
    ph_require(function, PH_DOMINATORS);
    return function;
}

static void reach_without(const ph_block *block, const ph_block *avoided, bool *is_reached)
{
    if (block == avoided || is_reached[block->index])
        return;
    is_reached[block->index] = true;
    for (uint32_t n = 0; n < block->successor_count; n++)
        reach_without(block->successors[n], avoided, is_reached);
}

/* With merge blocks that are wrong, the answer may be no where it should be yes. */
static void check_graphs(fixture *test, bool has_merge_blocks)
{
    ph_module *module = ph_new_module(&test->context);
    for (unsigned i = 0; i < GRAPHS; i++) {
        ph_function *function = random_graph(test, module, has_merge_blocks);
        PH_EACH_BLOCK (avoided, function) {
            bool is_reached[BLOCKS] = {0};
            reach_without(function->entry, avoided, is_reached);
            assert_true(!avoided->dominator || avoided->dominator->index < avoided->index);
            PH_EACH_BLOCK (block, function)
                if (!has_merge_blocks || is_reached[block->index])
                    assert_int_equal(ph_dominates(avoided, block), !is_reached[block->index]);
        }
        ph_remove_function(function);
    }
}

static void a_dominator_lies_on_every_path(void **state)
{
    check_graphs(*state, false);
}

static void wrong_merge_blocks_add_no_dominator(void **state)
{
    check_graphs(*state, true);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(a_dominator_lies_on_every_path),
        TEST(wrong_merge_blocks_add_no_dominator),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
