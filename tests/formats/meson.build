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
      'queue.c',
      'rdp_dump.c',
      'symbols.c',
    ),
    'depends': load_fixtures,
  },
}
