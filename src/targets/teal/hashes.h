/* The hashes and the one signature scheme that the assembler and the evaluator need. */
#ifndef PH_TARGETS_TEAL_HASHES_H
#define PH_TARGETS_TEAL_HASHES_H

#include "base/file.h"

enum { TEAL_HASH_SIZE = 32, TEAL_LONG_HASH_SIZE = 64, TEAL_SIGNATURE_SIZE = 64 };

void teal_sha256(ph_bytes data, uint8_t out[TEAL_HASH_SIZE]);
void teal_sha3_256(ph_bytes data, uint8_t out[TEAL_HASH_SIZE]);
void teal_keccak256(ph_bytes data, uint8_t out[TEAL_HASH_SIZE]);
void teal_sha512(ph_bytes data, uint8_t out[TEAL_LONG_HASH_SIZE]);
/* Algorand hashes each kind of object behind a prefix of its own, which may be empty. */
void teal_sha512_256(const char *prefix, ph_bytes data, uint8_t out[TEAL_HASH_SIZE]);

/* The address of a logic signature. */
static inline void teal_hash_program(ph_bytes bytecode, uint8_t out[TEAL_HASH_SIZE])
{
    teal_sha512_256("Program", bytecode, out);
}

/* Whether these bytes could be an Ed25519 public key. */
bool teal_is_on_curve(const uint8_t point[TEAL_HASH_SIZE]);

bool teal_verify_ed25519(ph_bytes message, const uint8_t signature[TEAL_SIGNATURE_SIZE],
                         const uint8_t key[TEAL_HASH_SIZE]);

#endif
