library_sources += files(
  'dispatch.c',
  'fields.c',
  'opcodes.c',
  'pending.c',
  'points.c',
  'producers.c',
  'structures.c',
  'tracker.c',
  'walk.c',
)
