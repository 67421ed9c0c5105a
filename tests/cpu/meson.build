suites += {
  'cpu': {
    'sources': files(
      'caches.c',
      'exceptions.c',
      'fpu.c',
      'instructions.c',
      'repeat.c',
      'rig.c',
      'timing.c',
      'translator.c',
      'waits.c',
      'wild.c',
    ),
  },
}
