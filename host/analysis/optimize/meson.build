library_sources += files(
  'code.c',
  'live.c',
  'loops.c',
  'optimize.c',
  'patch.c',
  'paths.c',
  'region.c',
  'rewrite.c',
  'search.c',
  'source.c',
  'syntax.c',
  'timer.c',
)
