library_sources += files(
  'dispatch.c',
  'fields.c',
  'opcodes.c',
  'operands.c',
  'pending.c',
  'points.c',
  'producers.c',
  'structures.c',
  'tracker.c',
  'walk.c',
)
