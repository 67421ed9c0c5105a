library_sources += files(
  'cop0.c',
  'decode.c',
  'emux.c',
  'execute.c',
  'fpu.c',
  'inspect.c',
  'memory.c',
  'outside.c',
  'run.c',
  'step.c',
  'tlb.c',
  'wait.c',
)
