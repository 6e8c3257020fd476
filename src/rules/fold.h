/* Folds one instruction, by constant evaluation and by rules. */
#ifndef PH_RULES_FOLD_H
#define PH_RULES_FOLD_H

#include "ir/function.h"
#include "rules/rule_set.h"

typedef struct {
    ph_function *function;
    const ph_rule_set *rules;
    /* For each rule of the set. */
    const bool *enabled;
    bool evaluates_constants;
    /* It does not matter where in a block a failure comes, and no block is left in the middle. The
     * instructions that a rule matches and does not keep then get PH_FAILURE_COVERED. */
    bool merges_failures;
    /* Given each instruction that a rule inserts, once it is folded; returns it, or the equal
     * value that it was replaced with. May be null. */
    ph_value *(*admit)(void *user, ph_value *inserted);
    /* Asked before each rewrite, which is not made if it says no. The rule is null for constant
     * evaluation. May be null. */
    bool (*permit)(void *user, const ph_rule *rule, const ph_value *value);
    void *user;
    /* Raised by one for each rewrite. */
    uint32_t rewrites;
} ph_folder;

/* Rewrites an instruction in place until nothing applies, inserting others before it if need be.
 * Returns it, or another value that it is equal to, which the caller then replaces it with.
 * Its operands, and theirs short of any phi, must be resolved; PH_USES must hold. */
ph_value *ph_fold(ph_folder *folder, ph_value *value);

/* The constant that ph_fold() would give in one step, or null. Changes no instruction, and `probe`
 * need not be in a block, so a caller can ask what would happen with other operands. */
ph_value *ph_fold_to_constant(ph_folder *folder, const ph_value *probe);

#endif
