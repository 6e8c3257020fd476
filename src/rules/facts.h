/* What guards and constant expressions may ask, besides the operators; the table is facts.def. */
#ifndef PH_RULES_FACTS_H
#define PH_RULES_FACTS_H

#include <stdint.h>

typedef enum {
#define PH_FACT(id, ...) PH_FACT_##id,
#include "rules/facts.def"
#undef PH_FACT
    PH_FACT_COUNT
} ph_fact_id;

typedef struct {
    const char *name;
    const char *signature;
    uint8_t inspected;
} ph_fact;

extern const ph_fact ph_facts[PH_FACT_COUNT];

#endif
