/* The pipeline is compiled once for each SIMD level. */
#pragma once

#include "rdp/render/render.h"

extern const render_path_t render_path_portable, render_path_baseline, render_path_avx2,
    render_path_avx512;

/* NULL unless this build and this CPU have it. */
const render_path_t *render_path(rcpsim_simd_t simd);
