library_sources += files(
  'assertion.c',
  'background.c',
  'dump.c',
  'link.c',
  'objects.c',
  'scene.c',
  'texture.c',
)
