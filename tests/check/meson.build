check_test_helpers = files('programs.c')
suites += {
  'check': {
    'sources': check_test_helpers + files(
      'alarms.c',
      'asserts.c',
      'command.c',
      'dma.c',
      'families.c',
      'lists.c',
      'logs.c',
      'stops.c',
      'stress.c',
      'unset.c',
      'unset_property.c',
    ),
  },
}
