/* Dominators, by intersecting paths up the tree. That takes one sweep, unless some loop has two
 * entries. Then it could take one for each block, so Lengauer and Tarjan's method is used. */
#include "ir/analysis.h"

static ph_block *common_dominator(ph_block *a, ph_block *b)
{
    while (a != b) {
        if (a->index > b->index)
            a = a->dominator;
        else
            b = b->dominator;
    }
    return a;
}

/* True only of a merge block or continue target that its header does not lead to. The entry is
 * taken to branch there, so that every block's dominator comes before it. */
static bool has_no_earlier_predecessor(const ph_block *block)
{
    return block->predecessors[0]->index >= block->index;
}

static void sweep_without_back_edges(ph_function *function)
{
    for (uint32_t i = 1; i < function->blocks.count; i++) {
        ph_block *block = function->blocks.items[i];
        uint32_t earlier = block->predecessor_count;
        while (earlier && block->predecessors[earlier - 1]->index >= i)
            earlier--;
        /* Latest first, so that a long chain of early exits is climbed once and not once each. */
        ph_block *dominator = earlier ? block->predecessors[--earlier] : function->entry;
        while (earlier)
            dominator = common_dominator(dominator, block->predecessors[--earlier]);
        block->dominator = dominator;
    }
}

/* A block in a depth-first search. They name one another by their numbers in its preorder, which
 * start at 1. */
typedef struct {
    ph_block *block;
    uint32_t parent, successors_seen;
    uint32_t semidominator, dominator;
    /* In the forest of those that are done. `least` has the least semidominator on the way up. */
    uint32_t ancestor, least;
    /* Lists of those that wait for their semidominator to be done. */
    uint32_t first_waiting, next_waiting;
} vertex;

static void search_depth_first(const ph_function *function, vertex *vertices, uint32_t *number_of)
{
    uint32_t count = 1;
    vertices[1] = (vertex){.block = function->entry, .semidominator = 1, .least = 1};
    number_of[function->entry->index] = 1;
    for (uint32_t at = 1; at;) {
        vertex *v = &vertices[at];
        if (v->successors_seen == v->block->successor_count) {
            at = v->parent;
            continue;
        }
        ph_block *next = v->block->successors[v->successors_seen++];
        if (number_of[next->index])
            continue;
        number_of[next->index] = ++count;
        vertices[count] = (vertex){next, .parent = at, .semidominator = count, .least = count};
        at = count;
    }
}

/* Shortens the path as it goes. `path` has room for every vertex. */
static vertex *least_above(vertex *vertices, uint32_t start, uint32_t *path)
{
    uint32_t length = 0;
    for (uint32_t at = start; vertices[vertices[at].ancestor].ancestor; at = vertices[at].ancestor)
        path[length++] = at;
    while (length) {
        vertex *v = &vertices[path[--length]];
        const vertex *above = &vertices[v->ancestor];
        if (vertices[above->least].semidominator < vertices[v->least].semidominator)
            v->least = above->least;
        v->ancestor = above->ancestor;
    }
    return &vertices[vertices[start].least];
}

static void find_semidominator(vertex *vertices, vertex *v, const uint32_t *number_of,
                               uint32_t *path)
{
    if (has_no_earlier_predecessor(v->block))
        v->semidominator = 1;
    for (uint32_t n = 0; n < v->block->predecessor_count; n++) {
        const vertex *least =
            least_above(vertices, number_of[v->block->predecessors[n]->index], path);
        if (least->semidominator < v->semidominator)
            v->semidominator = least->semidominator;
    }
}

static void find_in_any_graph(ph_function *function)
{
    ph_arena *scratch = &function->module->scratch;
    ph_arena_mark mark = ph_arena_save(scratch);
    uint32_t count = function->blocks.count;
    vertex *vertices = PH_NEW_ARRAY(scratch, vertex, (size_t)count + 1);
    uint32_t *number_of = PH_NEW_ARRAY(scratch, uint32_t, count);
    uint32_t *path = PH_RAW_ARRAY(scratch, uint32_t, count);
    search_depth_first(function, vertices, number_of);

    for (uint32_t at = count; at > 1; at--) {
        vertex *v = &vertices[at], *parent = &vertices[v->parent];
        find_semidominator(vertices, v, number_of, path);
        v->next_waiting = vertices[v->semidominator].first_waiting;
        vertices[v->semidominator].first_waiting = at;
        v->ancestor = v->parent;
        for (uint32_t w = parent->first_waiting; w; w = vertices[w].next_waiting) {
            const vertex *least = least_above(vertices, w, path);
            vertices[w].dominator =
                least->semidominator < v->parent ? (uint32_t)(least - vertices) : v->parent;
        }
        parent->first_waiting = 0;
    }
    for (vertex *v = &vertices[2]; v <= &vertices[count]; v++) {
        if (v->dominator != v->semidominator)
            v->dominator = vertices[v->dominator].dominator;
        v->block->dominator = vertices[v->dominator].block;
    }
    ph_arena_restore(scratch, mark);
}

static void number_tree(ph_function *function)
{
    ph_block **blocks = function->blocks.items;
    uint32_t count = function->blocks.count;
    function->tree_order.count = 0;
    PH_RESERVE(function->module->context, function->tree_order, count);
    function->tree_order.count = count;

    /* `tree_start` first holds the size of each subtree. */
    for (uint32_t i = 0; i < count; i++)
        blocks[i]->tree_start = 1;
    for (uint32_t i = count - 1; i > 0; i--)
        blocks[i]->dominator->tree_start += blocks[i]->tree_start;
    for (uint32_t i = 0; i < count; i++) {
        ph_block *block = blocks[i];
        uint32_t size = block->tree_start;
        block->tree_start = i ? block->dominator->tree_end : 0;
        block->tree_end = block->tree_start + 1;
        if (i)
            block->dominator->tree_end += size;
        function->tree_order.items[block->tree_start] = block;
    }
}

static bool is_reducible(const ph_function *function)
{
    PH_EACH_BLOCK (block, function)
        for (uint32_t n = block->predecessor_count; n--;) {
            if (block->predecessors[n]->index < block->index)
                break;
            if (!ph_dominates(block, block->predecessors[n]))
                return false;
        }
    return true;
}

void ph_compute_dominators(ph_function *function)
{
    function->entry->dominator = NULL;
    sweep_without_back_edges(function);
    number_tree(function);
    if (is_reducible(function))
        return;
    find_in_any_graph(function);
    number_tree(function);
}
