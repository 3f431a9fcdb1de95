// Integer types and memory. Nothing is ever freed, so all new memory is zero.
#pragma once

typedef __UINT8_TYPE__ u8;
typedef __UINT16_TYPE__ u16;
typedef __UINT32_TYPE__ u32;
typedef __UINT64_TYPE__ u64;
typedef __INT32_TYPE__ i32;
typedef __INT64_TYPE__ i64;

// WebAssembly reads and writes at any address, and sixteen bytes cost the same fuel as one.
typedef u32 AnyU32 __attribute__((aligned(1)));
typedef u64 AnyU64 __attribute__((aligned(1)));
typedef u8 Block __attribute__((vector_size(16), aligned(1)));

#define INLINE static inline __attribute__((always_inline))
#define OUTLINE static __attribute__((noinline))

#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))
#define NEVER (~(u64)0)

// Lists are singly linked and grow at the front.
#define PUSH(list, member, link) ((member)->link = (list), (list) = (member))

enum { PAGE = 65536 };

static char *heap_top, *heap_end;

// Makes the memory below `end` usable.
static void reach(char *end) {
    if (end <= heap_end) return;
    u32 pages = (u32)(end - heap_end) / PAGE + 1;
    if ((i32)__builtin_wasm_memory_grow(0, pages) < 0) __builtin_trap();
    heap_end += pages * PAGE;
}

static void open_heap(void) {
    heap_top = heap_end = (char *)(__builtin_wasm_memory_size(0) * PAGE);
}

static void *allocate(u32 bytes) {
    char *start = heap_top;
    heap_top += (bytes + 7) & ~7u;
    reach(heap_top);
    return start;
}

#define NEW(Type, count) ((Type *)allocate(sizeof(Type) * (count)))
