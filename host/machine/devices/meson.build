library_sources += files(
  'ai.c',
  'cartridge.c',
  'chips.c',
  'frames.c',
  'io.c',
  'joybus.c',
  'mi.c',
  'pi.c',
  'save.c',
  'si.c',
  'storage.c',
  'vi.c',
)
