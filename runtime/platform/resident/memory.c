/* The routines that a compiler calls on a 64-bit machine, for a module, which cannot reach a C library. */
#include <stddef.h>
#include <stdint.h>

typedef uint64_t __attribute__((may_alias, aligned(1))) word;

/* It goes upwards, which `memmove` relies on. */
void *memcpy(void *to, const void *from, size_t size) {
    size_t done = 0;
    for (; done + sizeof(word) <= size; done += sizeof(word))
        *(word *)((char *)to + done) = *(const word *)((const char *)from + done);
    for (; done < size; done++) ((char *)to)[done] = ((const char *)from)[done];
    return to;
}

void *memmove(void *to, const void *from, size_t size) {
    if ((uintptr_t)to - (uintptr_t)from >= size) return memcpy(to, from, size);
    while (size--) ((char *)to)[size] = ((const char *)from)[size];
    return to;
}

void *memset(void *to, int byte, size_t size) {
    size_t done = 0;
    for (; done + sizeof(word) <= size; done += sizeof(word))
        *(word *)((char *)to + done) = (uint8_t)byte * UINT64_C(0x0101010101010101);
    for (; done < size; done++) ((char *)to)[done] = (char)byte;
    return to;
}
