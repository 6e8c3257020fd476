#include "targets/teal/hashes.h"

#include <gmp.h>
#include <nettle/eddsa.h>
#include <nettle/sha2.h>
#include <nettle/sha3.h>
#include <string.h>

void teal_sha256(ph_bytes data, uint8_t out[TEAL_HASH_SIZE])
{
    struct sha256_ctx state;
    sha256_init(&state);
    if (data.size)
        sha256_update(&state, data.size, data.data);
    sha256_digest(&state, TEAL_HASH_SIZE, out);
}

void teal_sha512(ph_bytes data, uint8_t out[TEAL_LONG_HASH_SIZE])
{
    struct sha512_ctx state;
    sha512_init(&state);
    if (data.size)
        sha512_update(&state, data.size, data.data);
    sha512_digest(&state, TEAL_LONG_HASH_SIZE, out);
}

void teal_sha512_256(const char *prefix, ph_bytes data, uint8_t out[TEAL_HASH_SIZE])
{
    struct sha512_ctx state;
    sha512_256_init(&state);
    sha512_update(&state, strlen(prefix), (const uint8_t *)prefix);
    if (data.size)
        sha512_update(&state, data.size, data.data);
    sha512_256_digest(&state, TEAL_HASH_SIZE, out);
}

static void absorb_byte(struct sha3_state *state, size_t at, uint8_t byte)
{
    state->a[at / 8] ^= (uint64_t)byte << at % 8 * 8;
}

/* Keccak differs from SHA-3 only in the first byte of its padding, and nettle lacks it. */
static void sponge(ph_bytes data, uint8_t padding, uint8_t out[TEAL_HASH_SIZE])
{
    struct sha3_state state = {0};
    const uint8_t *bytes = data.data;
    for (size_t i = 0; i < data.size; i++) {
        absorb_byte(&state, i % SHA3_256_BLOCK_SIZE, bytes[i]);
        if ((i + 1) % SHA3_256_BLOCK_SIZE == 0)
            sha3_permute(&state);
    }
    absorb_byte(&state, data.size % SHA3_256_BLOCK_SIZE, padding);
    absorb_byte(&state, SHA3_256_BLOCK_SIZE - 1, 0x80);
    sha3_permute(&state);
    for (size_t i = 0; i < TEAL_HASH_SIZE; i++)
        out[i] = (uint8_t)(state.a[i / 8] >> i % 8 * 8);
}

void teal_sha3_256(ph_bytes data, uint8_t out[TEAL_HASH_SIZE])
{
    sponge(data, 0x06, out);
}

void teal_keccak256(ph_bytes data, uint8_t out[TEAL_HASH_SIZE])
{
    sponge(data, 0x01, out);
}

/* The bytes hold y, and x^2 = (y^2 - 1) / (1 - y^2 * 121665 / 121666) must have a root modulo
 * 2^255 - 19. A quotient is a square exactly when the product is. */
bool teal_is_on_curve(const uint8_t point[TEAL_HASH_SIZE])
{
    mpz_t prime, y_squared, product;
    mpz_inits(prime, y_squared, product, NULL);
    mpz_setbit(prime, 255);
    mpz_sub_ui(prime, prime, 19);
    mpz_import(y_squared, TEAL_HASH_SIZE, -1, 1, 0, 0, point);
    mpz_clrbit(y_squared, 255);
    mpz_mul(y_squared, y_squared, y_squared);

    mpz_set_ui(product, 121666);
    mpz_submul_ui(product, y_squared, 121665);
    mpz_mul_ui(product, product, 121666);
    mpz_sub_ui(y_squared, y_squared, 1);
    mpz_mul(product, product, y_squared);
    bool has_root = mpz_jacobi(product, prime) >= 0;
    mpz_clears(prime, y_squared, product, NULL);
    return has_root;
}

bool teal_verify_ed25519(ph_bytes message, const uint8_t signature[TEAL_SIGNATURE_SIZE],
                         const uint8_t key[TEAL_HASH_SIZE])
{
    const uint8_t *data = message.size ? message.data : key;
    return ed25519_sha512_verify(key, message.size, data, signature);
}
