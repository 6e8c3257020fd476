/* The evaluators, by topic. Each is given only its own operators, well typed and with constant
 * operands, and returns false or null for what must not be folded. */
#ifndef PH_IR_EVALUATE_EVALUATORS_H
#define PH_IR_EVALUATE_EVALUATORS_H

#include "ir/constant.h"
#include "ir/evaluate.h"

bool ph_evaluate_integer_lane(ph_op op, const ph_lane *lane, uint64_t *result);
bool ph_evaluate_float_lane(ph_op op, const ph_lane *lane, uint64_t *result);

typedef ph_value *ph_evaluator(ph_module *module, const ph_value *value);

ph_evaluator ph_evaluate_big;
ph_evaluator ph_evaluate_move;
ph_evaluator ph_evaluate_reduction;
ph_evaluator ph_evaluate_integer_pair;
ph_evaluator ph_evaluate_float_pair;
ph_evaluator ph_evaluate_geometry;
ph_evaluator ph_evaluate_matrix;
ph_evaluator ph_evaluate_pack;
ph_evaluator ph_evaluate_unpack;

/* A struct of two numeric members, from their lanes. */
ph_value *ph_constant_pair(ph_module *module, const ph_type *type, const uint64_t *first,
                           const uint64_t *second);

#endif
