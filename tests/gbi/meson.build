picture_roms = []
foreach generation, program : rom_cc.found() ? {
  '1': {'ucode': 's2dex', 'flags': []},
  '2': {'ucode': 's2dex2', 'flags': ['-DF3DEX_GBI_2']},
} : {}
  picture_roms += custom_target(
    input: [
      rom_objects.process('roms/picture.c', gbi_portable_sources, extra_args: program['flags']),
      ucode_objects[program['ucode']],
    ],
    output: ['picture' + generation + '.z64', 'picture' + generation + '.elf'],
    command: rom_link,
  )
endforeach

suites += {
  'gbi': {
    'sources': files(
      'background.c',
      'debug.c',
      'encoding.c',
      'null.c',
      'rig.c',
      'scene.c',
      'second.c',
      'texture.c',
      'ultra.c',
    ),
    'c_args': rom_cc.found() ? ['-DTEST_ROMS'] : [],
    'dependencies': [ultra_dep],
    'depends': [shared_rcpsim] + picture_roms,
  },
}
