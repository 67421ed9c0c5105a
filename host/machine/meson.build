library_sources += files(
  'access.c',
  'console.c',
  'disasm.c',
  'events.c',
  'image.c',
  'names.c',
  'ports.c',
  'rdp_state.c',
  'run.c',
  'task.c',
  'timing.c',
)
