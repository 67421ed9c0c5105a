library_sources += files(
  'clobber.c',
  'fifo.c',
  'groups.c',
  'guards.c',
  'images.c',
  'loads.c',
  'modes.c',
  'pipeline.c',
  'replaced.c',
  'sampling.c',
  'shadow.c',
  'sync.c',
)
