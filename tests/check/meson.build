check_test_helpers = files('programs.c')
check_roms = []
if rom_cc.found()
  check_roms += custom_target(
    input: [rom_objects.process('roms/mistakes.c'), ucode_objects['s2dex']],
    output: ['mistakes.z64', 'mistakes.elf'],
    command: rom_link,
  )
endif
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
    ) + (rom_cc.found() ? files('roms.c') : []),
    'depends': check_roms,
  },
}
