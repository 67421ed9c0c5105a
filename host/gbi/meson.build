library_sources += files(
  'background.c',
  'link.c',
  'objects.c',
  'scene.c',
  'texture.c',
)
