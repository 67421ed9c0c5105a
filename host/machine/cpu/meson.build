library_sources += files(
  'cop0.c',
  'decode.c',
  'emux.c',
  'execute.c',
  'fpu.c',
  'inspect.c',
  'memo.c',
  'memory.c',
  'outside.c',
  'run.c',
  'step.c',
  'tlb.c',
  'wait.c',
  'work.c',
)

if simd_family == 'x86_64'
  library_sources += files('jit/jit.c', 'jit/line.c', 'jit/ops.c')
else
  library_sources += files('jit/none.c')
endif
