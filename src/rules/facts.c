#include "rules/facts.h"

const ph_fact ph_facts[PH_FACT_COUNT] = {
#define PH_FACT(id, name, signature, inspected) {name, signature, inspected},
#include "rules/facts.def"
#undef PH_FACT
};
