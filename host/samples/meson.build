library_sources += files(
  'art/font.c',
  'art/island.c',
  'art/lake.c',
  'art/objects.c',
  'art/paint.c',
  'flow.c',
  'rdp.c',
  'sample.c',
  'sprites.c',
  'stage.c',
  'tiles.c',
)
