rsp_sources = files(
  'cache.c',
  'chip.c',
  'cop0.c',
  'dma.c',
  'execute.c',
  'filter.c',
  'isa/disasm.c',
  'isa/effects.c',
  'isa/encode.c',
  'isa/names.c',
  'isa/table.c',
  'isa/timing.c',
  'pipeline.c',
  'poll.c',
  'run.c',
  'turn.c',
  'vector/divide.c',
  'vector/portable.c',
  'vector/transfer.c',
)
rsp_args = []
rsp_deps = []

if simd_family != ''
  rsp_args += '-DRSP_SIMD'
  rsp_sources += files('vector/simd.c')
endif

if simd_family == 'x86_64'
  rsp_args += '-DRSP_X86_64'
  rsp_sources += files(
    'jit/arena.c',
    'jit/block.c',
    'jit/jit.c',
    'jit/memory.c',
    'jit/scalar.c',
    'jit/screen.c',
    'jit/steps.c',
    'jit/vector.c',
    'jit/x86.c',
  )
  rsp_deps += cc.find_library('Zydis', has_headers: 'Zydis/Encoder.h')
else
  rsp_sources += files('jit/none.c')
endif

library_deps += rsp_deps
library_parts += static_library(
  'rsp',
  rsp_sources,
  c_args: strict_args + rsp_args,
  include_directories: [root_include, public_include],
  dependencies: rsp_deps,
  gnu_symbol_visibility: 'hidden',
  pic: true,
)
