library_sources += files(
  'dispatch.c',
  'fields.c',
  'naming.c',
  'opcodes.c',
  'operands.c',
  'pending.c',
  'points.c',
  'producers.c',
  'queue.c',
  'structures.c',
  'tracker.c',
  'walk.c',
)
