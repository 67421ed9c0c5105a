library_sources += files(
  'blocks.c',
  'calls.c',
  'commands.c',
  'cost.c',
  'counter.c',
  'drawing.c',
  'listing.c',
  'lists.c',
  'profiler.c',
  'sites.c',
  'slices.c',
  'tables.c',
)
