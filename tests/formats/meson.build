subdir('fixtures')

suites += {
  'formats': {
    'sources': files(
      'armips.c',
      'call.c',
      'capture.c',
      'flags.c',
      'frame.c',
      'images.c',
      'load_ucode.c',
      'queue.c',
      'reading.c',
      'rdp_dump.c',
      'recorder.c',
      'symbols.c',
      'unit.c',
    ),
    'depends': load_fixtures,
  },
}
