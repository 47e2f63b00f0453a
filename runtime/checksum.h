/* CRC-32, as zlib computes it. Half a byte at a time keeps the table at 64 bytes. */
#ifndef TINE_CHECKSUM_H
#define TINE_CHECKSUM_H

#include <stddef.h>
#include <stdint.h>

/* `earlier` is 0, or the checksum of the bytes before these. */
static inline uint32_t tine_checksum(uint32_t earlier, const void *data, size_t size) {
    static const uint32_t remainders[16] = {
        0x00000000, 0x1db71064, 0x3b6e20c8, 0x26d930ac, 0x76dc4190, 0x6b6b51f4, 0x4db26158, 0x5005713c,
        0xedb88320, 0xf00f9344, 0xd6d6a3e8, 0xcb61b38c, 0x9b64c2b0, 0x86d3d2d4, 0xa00ae278, 0xbdbdf21c};
    uint32_t sum = ~earlier;
    for (size_t i = 0; i < size; i++) {
        sum ^= ((const uint8_t *)data)[i];
        sum = sum >> 4 ^ remainders[sum & 15];
        sum = sum >> 4 ^ remainders[sum & 15];
    }
    return ~sum;
}

#endif
