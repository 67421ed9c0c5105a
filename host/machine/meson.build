library_sources += files(
  'access.c',
  'bus.c',
  'console.c',
  'disasm.c',
  'events.c',
  'image.c',
  'names.c',
  'ports.c',
  'rdp_state.c',
  'rdram.c',
  'report.c',
  'run.c',
  'task.c',
  'timing.c',
)
subdir('cpu')
subdir('devices')
