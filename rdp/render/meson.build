# The hardware's accumulators wrap, and so must ours.
render_args = strict_args + ['-fwrapv', '-Wno-psabi']

pipeline_sources = files(
  'pipeline/blend.c',
  'pipeline/combine.c',
  'pipeline/coordinates.c',
  'pipeline/copy.c',
  'pipeline/depth.c',
  'pipeline/edges.c',
  'pipeline/image.c',
  'pipeline/interpolate.c',
  'pipeline/path.c',
  'pipeline/sample.c',
)

# The one pipeline is compiled once for each of these.
pipeline_paths = {'portable': ['-DPATH_PORTABLE']}
if simd_family != ''
  render_args += '-DRENDER_SIMD'
  pipeline_paths += {'baseline': [simd_family == 'aarch64' ? '-DPATH_NEON' : '-DPATH_BASELINE']}
endif
if simd_family == 'x86_64'
  render_args += '-DRENDER_X86_64'
  # GCC then takes the tests of modes out of the stages' loops, which are too long for its default.
  wide_args = ['-mbmi2'] + cc.get_supported_arguments('--param=max-unswitch-insns=400')
  pipeline_paths += {
    'avx2': ['-DPATH_AVX2', '-mavx2'] + wide_args,
    'avx512': ['-DPATH_AVX512', '-mavx512f', '-mavx512bw', '-mavx512dq', '-mavx512vl'] + wide_args,
  }
endif

foreach name, args : pipeline_paths
  library_parts += static_library(
    'pipeline-' + name,
    pipeline_sources,
    c_args: render_args + args,
    include_directories: [root_include, public_include],
    gnu_symbol_visibility: 'hidden',
    pic: true,
  )
endforeach

library_parts += static_library(
  'render',
  files('fill.c', 'fill_leftwards.c', 'load.c', 'pipeline/paths.c', 'plan.c', 'render.c', 'tail.c'),
  c_args: render_args,
  include_directories: [root_include, public_include],
  gnu_symbol_visibility: 'hidden',
  pic: true,
)
