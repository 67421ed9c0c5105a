/* For finite arguments of the sizes that a game has, to about a float's precision. */
#include <math.h>
#include <stdint.h>

typedef union {
    float value;
    uint32_t bits;
} float_bits_t;

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): glibc's are reserved names */
float fminf(float a, float b)
{
    return a < b ? a : b;
}

float fmaxf(float a, float b)
{
    return a > b ? a : b;
}

float fabsf(float x)
{
    return __builtin_fabsf(x);
}

float floorf(float x)
{
    float whole = (float)(int32_t)x;
    return whole > x ? whole - 1 : whole;
}

long lroundf(float x)
{
    return (long)(x < 0 ? x - 0.5 : x + 0.5);
}

/* Taylor's series, about the nearest multiple of pi. */
static float sine(double x)
{
    long half_turns = lroundf((float)(x * M_1_PI));
    float rest = (float)(x - (double)half_turns * M_PI), sum = 1;
#pragma GCC unroll 6
    for (int n = 13; n > 1; n -= 2) {
        sum = 1 - sum * rest * rest * (1 / (float)(n * (n - 1)));
    }
    return half_turns % 2 ? -rest * sum : rest * sum;
}

float sinf(float x)
{
    return sine(x);
}

float cosf(float x)
{
    return sine(x + M_PI_2);
}

/* The compiler joins a sine and a cosine into this. */
void sincosf(float x, float *sine_of_x, float *cosine_of_x)
{
    *sine_of_x = sinf(x);
    *cosine_of_x = cosf(x);
}

/* x + step x / 3 + step^2 x / 5 ...: atan x if step is -x^2, and atanh x if it is x^2. */
static float odd_series(float x, float step)
{
    float sum = 0;
#pragma GCC unroll 8
    for (int n = 15; n > 0; n -= 2) {
        sum = sum * step + 1 / (float)n;
    }
    return x * sum;
}

float atan2f(float y, float x)
{
    float small = fminf(fabsf(x), fabsf(y)), large = fmaxf(fabsf(x), fabsf(y));
    float half = large ? small / (large + __builtin_sqrtf(small * small + large * large)) : 0;
    float angle = 2 * odd_series(half, -half * half);
    angle = fabsf(y) > fabsf(x) ? (float)M_PI_2 - angle : angle;
    angle = x < 0 ? (float)M_PI - angle : angle;
    return y < 0 ? -angle : angle;
}

/* For a positive base. */
float powf(float base, float exponent)
{
    float_bits_t parts = {base};
    int32_t octaves = (int32_t)(parts.bits >> 23) - 127;
    parts.bits -= (uint32_t)octaves << 23;
    float ratio = (parts.value - 1) / (parts.value + 1);
    float log2 =
        exponent * ((float)octaves + 2 * (float)M_LOG2E * odd_series(ratio, ratio * ratio));

    long whole = lroundf(log2);
    float rest = (log2 - (float)whole) * (float)M_LN2;
    float_bits_t result = {1};
    for (int n = 7; n > 0; n--) {
        result.value = 1 + result.value * rest / (float)n;
    }
    result.bits += (uint32_t)whole << 23;
    return result.value;
}
/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */
