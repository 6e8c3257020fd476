/* Counts a loop's trips by running, on constants, just what its exit test depends on. */
#ifndef PH_PASSES_TRIP_COUNT_H
#define PH_PASSES_TRIP_COUNT_H

#include "ir/function.h"

/* A loop that repeats, with one way in, one back edge and one exit test that every trip reaches. */
typedef struct {
    ph_block *header, *entry, *latch, *test;
} ph_simple_loop;

typedef enum {
    PH_TRIPS_KNOWN,
    PH_TRIPS_UNKNOWN,
    PH_TRIPS_TOO_MANY,
    PH_TRIPS_LATER, /* they depend only on loops around this one that ask to be unrolled */
} ph_trip_result;

/* `*trips` is how often the back edge is taken. */
ph_trip_result ph_count_trips(ph_module *module, const ph_simple_loop *loop, uint32_t limit,
                              uint32_t *trips);

#endif
