/* Each intrinsic that the C66x kernels use, against values worked out from its documented meaning. On a PC it
 * tests the emulation. Built with cl6x, it tests that meaning against the core. */
#include <c6x.h>
#include <stdint.h>
#include <stdio.h>

static int failures;

static void expect(const char *what, uint64_t result, uint64_t expected) {
    if (result == expected) return;
    printf("%s is %016llx, not %016llx\n", what, (unsigned long long)result, (unsigned long long)expected);
    failures++;
}

#define EXPECT_WORD(call, expected) expect(#call, (uint32_t)(call), expected)
#define EXPECT_PAIR(call, expected) expect(#call, (uint64_t)(call), expected)
#define EXPECT_QUAD(call, high, low) (EXPECT_PAIR(_hi128(call), high), EXPECT_PAIR(_lo128(call), low))
#define EXPECT_FLOATS(call, high, low) \
    (EXPECT_WORD(_hif2(call) == (high), 1), EXPECT_WORD(_lof2(call) == (low), 1))

/* Through memory, so that the core computes the results, and not the compiler. The highest lane is first. */
static unsigned word(int64_t x) {
    volatile unsigned hidden = (unsigned)x;
    return hidden;
}

static long long words(int64_t high, int64_t low) { return _itoll(word(high), word(low)); }

static long long halves(int third, int second, int first, int low) {
    return words((int64_t)third * 0x10000 + (second & 0xffff), (int64_t)first * 0x10000 + (low & 0xffff));
}

static __x128_t quad(int64_t third, int64_t second, int64_t first, int64_t low) {
    return _ito128(word(third), word(second), word(first), word(low));
}

static __float2_t floats(float high, float low) {
    volatile float hidden[2] = {high, low};
    return _ftof2(hidden[0], hidden[1]);
}

static void test_registers(void) {
    EXPECT_PAIR(_itoll(0x80000001, 0xfffffffe), 0x80000001fffffffe);
    EXPECT_WORD(_hill(words(-2, 3)), 0xfffffffe);
    EXPECT_WORD(_loll(words(3, -2)), 0xfffffffe);
    EXPECT_QUAD(quad(4, 3, 2, -1), 0x0000000400000003, 0x00000002ffffffff);
    EXPECT_QUAD(_llto128(words(1, 2), words(3, 4)), 0x0000000100000002, 0x0000000300000004);
    EXPECT_QUAD(_dup32_128(word(-3)), 0xfffffffdfffffffd, 0xfffffffdfffffffd);
    EXPECT_WORD(_get32_128(quad(4, 3, 2, 1), 0), 1);
    EXPECT_WORD(_get32_128(quad(4, 3, 2, 1), 1), 2);
    EXPECT_WORD(_get32_128(quad(4, 3, 2, 1), 2), 3);
    EXPECT_WORD(_get32_128(quad(4, 3, 2, 1), 3), 4);
    EXPECT_PAIR(_f2toll(floats(1, -2)), 0x3f800000c0000000);
    EXPECT_FLOATS(_lltof2(words(0x3f800000, 0xc0000000)), 1, -2);
}

static void test_memory(void) {
    static uint8_t bytes[16]
        __attribute__((aligned(8))) = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    EXPECT_WORD(_mem4_const(bytes + 1), 0x04030201);
    EXPECT_PAIR(_mem8_const(bytes + 3), 0x0a09080706050403);
    EXPECT_PAIR(_amem8_const(bytes + 8), 0x0f0e0d0c0b0a0908);
    _mem4(bytes + 3) = 0xa3a2a1a0;
    EXPECT_PAIR(_amem8_const(bytes), 0x07a3a2a1a0020100);
    _mem8(bytes + 7) = words(0xb7b6b5b4, 0xb3b2b1b0);
    EXPECT_PAIR(_amem8_const(bytes + 8), 0x0fb7b6b5b4b3b2b1);
    _amem8(bytes) = words(0xc7c6c5c4, 0xc3c2c1c0);
    EXPECT_WORD(bytes[0] << 16 | bytes[7] << 8 | bytes[8], 0xc0c7b1);
}

static void test_packing(void) {
    EXPECT_WORD(_pack2(word(0x1234abcd), word(0x5678ef01)), 0xabcdef01);
    EXPECT_WORD(_packl4(word(0x11aa22bb), word(0x33cc44dd)), 0xaabbccdd);
    EXPECT_WORD(_spack2((int)word(-2), (int)word(5)), 0xfffe0005);
    EXPECT_WORD(_spack2((int)word(32768), (int)word(-32769)), 0x7fff8000);
    EXPECT_WORD(_spack2((int)word(INT32_MIN), (int)word(INT32_MAX)), 0x80007fff);
    EXPECT_PAIR(_unpkbu4(word(0xff80017f)), 0x00ff00800001007f);
    EXPECT_PAIR(_unpkh2(word(0x80007fff)), 0xffff800000007fff);
    EXPECT_PAIR(_unpkh2(word(0x0001ffff)), 0x00000001ffffffff);
}

static void test_lanes(void) {
    EXPECT_PAIR(_dadd(words(INT32_MAX, -1), words(1, 3)), 0x8000000000000002);
    EXPECT_PAIR(_dadd2(halves(32767, -32768, 5, -1), halves(1, -1, -7, 1)), 0x80007ffffffe0000);
    EXPECT_PAIR(_dsadd2(halves(32767, -32768, 5, -1), halves(1, -1, -7, 1)), 0x7fff8000fffe0000);
    EXPECT_PAIR(_dshl2(halves(-255, 255, 0x4001, -1), 6), 0xc0403fc00040ffc0);
    EXPECT_PAIR(_dmax2(halves(-32768, 32767, -1, 4), halves(32767, -32768, 0, 4)), 0x7fff7fff00000004);
    EXPECT_PAIR(_dmin2(halves(-32768, 32767, -1, 4), halves(32767, -32768, 0, 4)), 0x80008000ffff0004);
}

static void test_products(void) {
    const long long least = halves(-32768, -32768, -32768, -32768), most = halves(32767, 32767, 32767, 32767);
    EXPECT_QUAD(_dmpy2(halves(-32768, 32767, -3, 2), halves(-32768, -32768, 5, 7)), 0x40000000c0008000,
                0xfffffff10000000e);
    EXPECT_PAIR(_dotp4hll(halves(1, 2, 3, 4), halves(1000, 100, 10, -1)), 1226);
    EXPECT_PAIR(_dotp4hll(least, least), 0x0000000100000000);
    EXPECT_PAIR(_dotp4hll(least, most), 0xffffffff00020000);
    EXPECT_PAIR(_ddotp4h(_llto128(halves(1, 2, 3, 4), halves(5, 6, 7, 8)),
                         _llto128(halves(1000, 100, 10, -1), halves(-1, 0, 0, 0))),
                0x000004cafffffffb);
    EXPECT_PAIR(
        _ddotp4h(_llto128(least, least), _llto128(halves(-32768, -32767, 0, 0), halves(32767, 32767, 2, 0))),
        0x7fff800080000000);
    EXPECT_PAIR(_mpy32ll((int)word(INT32_MIN), (int)word(INT32_MIN)), 0x4000000000000000);
    EXPECT_PAIR(_mpy32ll((int)word(-3), (int)word(INT32_MAX)), 0xfffffffe80000003);
    /* Halves of 3, 1, -1 and -3: ties go upwards. */
    EXPECT_QUAD(_qsmpy32r1(quad(3, 1, -1, -3), _dup32_128(1 << 30)), 0x0000000200000001, 0x00000000ffffffff);
    EXPECT_QUAD(
        _qsmpy32r1(quad(INT32_MIN, INT32_MAX, 1, -1), quad(INT32_MIN, INT32_MAX, 0x3fffffff, 0x40000001)),
        0x7fffffff7ffffffe, 0x00000000ffffffff);
}

static void test_floats(void) {
    EXPECT_FLOATS(_daddsp(floats(1.5F, -4), floats(2, 0.25F)), 3.5F, -3.75F);
    EXPECT_FLOATS(_daddsp(floats(0x1p24F, 0x1p24F), floats(1, 3)), 0x1p24F, 0x1p24F + 4);
    EXPECT_FLOATS(_dsubsp(floats(1.5F, -4), floats(2, 0.25F)), -0.5F, -4.25F);
    EXPECT_FLOATS(_dmpysp(floats(1.5F, -4), floats(2, 0.25F)), 3, -1);
    EXPECT_FLOATS(_dinthsp(word(0x80007fff)), -32768, 32767);
    EXPECT_PAIR(_dspint(floats(2.5F, 3.5F)), 0x0000000200000004);
    EXPECT_PAIR(_dspint(floats(-2.5F, -3.5F)), 0xfffffffefffffffc);
    EXPECT_PAIR(_dspint(floats(0.51F, -0.49F)), 0x0000000100000000);
    EXPECT_PAIR(_dspint(floats(-32768, 32767)), 0xffff800000007fff);
}

int main(void) {
    test_registers();
    test_memory();
    test_packing();
    test_lanes();
    test_products();
    test_floats();
    printf("intrinsics: %s\n", failures ? "FAILED" : "ok");
    return failures != 0;
}
