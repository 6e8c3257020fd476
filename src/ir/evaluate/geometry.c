/* Functions of whole vectors, by GLSL's formulas. */
#include "ir/evaluate/evaluators.h"
#include "ir/evaluate/float_unit.h"

typedef struct {
    ph_float_unit unit;
    unsigned lanes;
    double a[PH_MAX_LANES], b[PH_MAX_LANES], c[PH_MAX_LANES], result[PH_MAX_LANES];
} vectors;

static double dot(vectors *v, const double *a, const double *b)
{
    return ph_unit_dot(&v->unit, a, b, v->lanes);
}

static double length(vectors *v, const double *a)
{
    return ph_unit_sqrt(&v->unit, dot(v, a, a));
}

static double distance(vectors *v)
{
    for (unsigned i = 0; i < v->lanes; i++)
        v->c[i] = ph_unit_subtract(&v->unit, v->a[i], v->b[i]);
    return length(v, v->c);
}

/* a * b - c * d */
static double product_difference(ph_float_unit *unit, double a, double b, double c, double d)
{
    return ph_unit_subtract(unit, ph_unit_multiply(unit, a, b), ph_unit_multiply(unit, c, d));
}

static void cross(vectors *v)
{
    for (unsigned i = 0; i < 3; i++) {
        unsigned j = (i + 1) % 3, k = (i + 2) % 3;
        v->result[i] = product_difference(&v->unit, v->a[j], v->b[k], v->b[j], v->a[k]);
    }
}

static void normalize(vectors *v)
{
    double divisor = length(v, v->a);
    for (unsigned i = 0; i < v->lanes; i++)
        v->result[i] = ph_unit_divide(&v->unit, v->a[i], divisor);
}

static void face_forward(vectors *v)
{
    bool faces_it = dot(v, v->c, v->b) < 0;
    for (unsigned i = 0; i < v->lanes; i++)
        v->result[i] = faces_it ? v->a[i] : -v->a[i];
}

/* Weighs the incident vector, `a`, against the normal, `b`. */
static void deflect(vectors *v, double incident, double normal)
{
    for (unsigned i = 0; i < v->lanes; i++)
        v->result[i] = product_difference(&v->unit, incident, v->a[i], normal, v->b[i]);
}

static void refract(vectors *v)
{
    ph_float_unit *unit = &v->unit;
    double eta = ph_unit_round(unit, v->c[0], true), cosine = dot(v, v->b, v->a);
    double sine_squared = product_difference(unit, 1, 1, cosine, cosine);
    double k = product_difference(unit, 1, 1, ph_unit_multiply(unit, eta, eta), sine_squared);
    /* Total internal reflection leaves the result zero. */
    if (k >= 0)
        deflect(v, eta,
                ph_unit_add(unit, ph_unit_multiply(unit, eta, cosine), ph_unit_sqrt(unit, k)));
}

ph_value *ph_evaluate_geometry(ph_module *module, const ph_value *value)
{
    vectors v = {.unit = {.width = value->type->width, .flags = value->flags},
                 .lanes = value->operands[0]->type->lanes};
    for (uint32_t i = 0; i < value->count; i++)
        ph_unit_read_lanes(&v.unit, value->operands[i], i == 0 ? v.a : i == 1 ? v.b : v.c);

    switch (value->op) {
    case PH_OP_DOT: v.result[0] = dot(&v, v.a, v.b); break;
    case PH_OP_LENGTH: v.result[0] = length(&v, v.a); break;
    case PH_OP_DISTANCE: v.result[0] = distance(&v); break;
    case PH_OP_CROSS: cross(&v); break;
    case PH_OP_NORMALIZE: normalize(&v); break;
    case PH_OP_FACE_FORWARD: face_forward(&v); break;
    case PH_OP_REFLECT: deflect(&v, 1, ph_unit_multiply(&v.unit, 2, dot(&v, v.b, v.a))); break;
    case PH_OP_REFRACT: refract(&v); break;
    default: return NULL;
    }
    return ph_unit_constant(&v.unit, module, value->type, v.result);
}
