/* Matrix arithmetic. A vector or scalar is held as a matrix of one column. */
#include "ir/evaluate/evaluators.h"
#include "ir/evaluate/float_unit.h"
#include "ir/typing.h"

typedef struct {
    unsigned columns, rows;
    double at[PH_MAX_COLUMNS][PH_MAX_LANES];
} matrix;

static const ph_type *column_type(const ph_type *type)
{
    return type->kind == PH_TYPE_MATRIX ? type->element : type;
}

static void set_size(matrix *m, const ph_type *type)
{
    m->columns = type->kind == PH_TYPE_MATRIX ? type->count : 1;
    m->rows = column_type(type)->lanes;
}

static void read_matrix(ph_float_unit *unit, ph_module *module, const ph_value *constant, matrix *m)
{
    set_size(m, constant->type);
    for (unsigned c = 0; c < m->columns; c++)
        ph_unit_read_lanes(unit, m->columns > 1 ? ph_constant_part(module, constant, c) : constant,
                           m->at[c]);
}

static void multiply(ph_float_unit *unit, const matrix *a, const matrix *b, matrix *result)
{
    for (unsigned r = 0; r < result->rows; r++) {
        double row[PH_MAX_COLUMNS] = {0};
        for (unsigned c = 0; c < a->columns; c++)
            row[c] = a->at[c][r];
        for (unsigned c = 0; c < result->columns; c++)
            result->at[c][r] = ph_unit_dot(unit, row, b->at[c], a->columns);
    }
}

/* The determinant of the part that two bit sets pick, expanded along its first column. */
static double minor_of(ph_float_unit *unit, const matrix *m, unsigned columns, unsigned rows)
{
    const double *column = m->at[__builtin_ctz(columns)];
    unsigned other_columns = columns & (columns - 1);
    if (!other_columns)
        return column[__builtin_ctz(rows)];

    double sum = -0.0, sign = 1;
    for (unsigned r = 0; r < m->rows; r++) {
        if (!(rows >> r & 1))
            continue;
        double rest = minor_of(unit, m, other_columns, rows ^ 1U << r);
        sum = ph_unit_add(unit, sum, sign * ph_unit_multiply(unit, column[r], rest));
        sign = -sign;
    }
    return sum;
}

static double determinant(ph_float_unit *unit, const matrix *m)
{
    unsigned all = (1U << m->rows) - 1;
    return minor_of(unit, m, all, all);
}

static void invert(ph_float_unit *unit, const matrix *m, matrix *result)
{
    unsigned all = (1U << m->rows) - 1;
    double divisor = determinant(unit, m);
    for (unsigned c = 0; c < m->columns; c++)
        for (unsigned r = 0; r < m->rows; r++) {
            double rest = minor_of(unit, m, all ^ 1U << r, all ^ 1U << c);
            result->at[c][r] = ph_unit_divide(unit, (c + r) % 2 ? -rest : rest, divisor);
        }
}

static void compute(ph_float_unit *unit, ph_op op, const matrix *a, const matrix *b, matrix *result)
{
    switch (op) {
    case PH_OP_MATRIX_SCALE:
    case PH_OP_OUTER_PRODUCT:
        for (unsigned c = 0; c < result->columns; c++)
            for (unsigned r = 0; r < result->rows; r++)
                result->at[c][r] = op == PH_OP_MATRIX_SCALE
                                       ? ph_unit_multiply(unit, a->at[c][r], b->at[0][0])
                                       : ph_unit_multiply(unit, a->at[0][r], b->at[0][c]);
        break;
    case PH_OP_VECTOR_MATRIX:
        for (unsigned c = 0; c < b->columns; c++)
            result->at[0][c] = ph_unit_dot(unit, a->at[0], b->at[c], b->rows);
        break;
    case PH_OP_MATRIX_VECTOR:
    case PH_OP_MATRIX_MATRIX: multiply(unit, a, b, result); break;
    case PH_OP_DETERMINANT: result->at[0][0] = determinant(unit, a); break;
    case PH_OP_MATRIX_INVERSE: invert(unit, a, result); break;
    default: unit->failed = true;
    }
}

ph_value *ph_evaluate_matrix(ph_module *module, const ph_value *value)
{
    const ph_type *column = column_type(value->type);
    ph_float_unit unit = {.width = column->width, .flags = value->flags};
    matrix a = {0}, b = {0}, result = {0};
    for (uint32_t i = 0; i < value->count; i++)
        read_matrix(&unit, module, value->operands[i], i == 0 ? &a : &b);
    set_size(&result, value->type);
    compute(&unit, value->op, &a, &b, &result);
    if (unit.failed)
        return NULL;

    ph_value *columns[PH_MAX_COLUMNS] = {0};
    for (unsigned c = 0; c < result.columns; c++)
        columns[c] = ph_unit_constant(&unit, module, column, result.at[c]);
    return result.columns > 1 ? ph_aggregate(module, value->type->shape, columns) : columns[0];
}
