// Writes a snapshot twice over: as JSON text, and as canonical bytes into an FNV-1a hash.
#pragma once
#include "prototypes.h"

// Every function here is inlined, so that a writer lives in local variables.
typedef struct {
    char *at;
    u64 hash;
} Writer;

#define FNV_BASIS 0xcbf29ce484222325
#define FNV_PRIME 0x100000001b3

// A zero byte only multiplies the hash, so a number below 256 takes one step at any width.
INLINE void hash_small(Writer *out, u64 value, u32 width) {
    u64 factor = FNV_PRIME;
    if (width >= 2) factor *= factor;
    if (width >= 4) factor *= factor;
    out->hash = (out->hash ^ value) * factor;
}

INLINE void hash_number(Writer *out, u64 value, u32 width) {
    for (; width; width--, value >>= 8) hash_small(out, value & 255, 1);
}

// Text is copied in whole blocks. What spills over is overwritten by whatever comes next.
INLINE void put_blocks(Writer *out, const char *letters, u32 most, u32 length) {
    Block *to = (Block *)out->at;
    const Block *from = (const Block *)letters;
    to[0] = from[0];
    if (most > 16) to[1] = from[1];
    if (most > 32) to[2] = from[2];
    if (most > 48) to[3] = from[3];
    out->at += length;
}

#define PUT(out, literal)                                                    \
    ({                                                                       \
        static const char padded[(sizeof(literal) + 15) & ~15] = literal;    \
        put_blocks(out, padded, sizeof(literal) - 1, sizeof(literal) - 1);   \
    })

INLINE void put_text(Writer *out, const Text *text) {
    put_blocks(out, text->letters, sizeof(Text), text->length);
}

INLINE void put_digit(Writer *out, u32 digit) { *out->at++ = '0' + digit; }

INLINE void put_number(Writer *out, u64 number) {
    for (u64 rest = number; rest >= 10; rest /= 10) out->at++;
    char *digit = ++out->at;
    do *--digit = '0' + number % 10;
    while (number /= 10);
}

INLINE void put_hash(Writer *out) {
    for (i32 shift = 60; shift >= 0; shift -= 4)
        *out->at++ = "0123456789abcdef"[out->hash >> shift & 15];
}

// Every member of a list is written with a comma after it. This takes back the last one.
INLINE void end_list(Writer *out) { out->at -= out->at[-1] == ','; }
