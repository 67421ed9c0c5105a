#include "rdp/render/pipeline/paths.h"

const render_path_t *render_path(rcpsim_simd_t simd)
{
    switch (simd) {
    case RCPSIM_SIMD_PORTABLE: return &render_path_portable;
#ifdef RENDER_SIMD
    case RCPSIM_SIMD_BASELINE: return &render_path_baseline;
#endif
#ifdef RENDER_X86_64
    case RCPSIM_SIMD_AVX2:
        return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2") ? &render_path_avx2
                                                                                : NULL;
    case RCPSIM_SIMD_AVX512:
        return __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512dq") &&
                       __builtin_cpu_supports("avx512vl")
                   ? &render_path_avx512
                   : NULL;
#endif
    default: return NULL;
    }
}
