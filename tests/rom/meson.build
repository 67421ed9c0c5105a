if not rom_cc.found()
  subdir_done()
endif

test_roms = []
foreach name, program : {
  'pictures': ['pictures.c', ['-DAHEAD=0']],
  'ahead': ['pictures.c', ['-DAHEAD=1']],
  'saves': ['saves.c', []],
  'tabled': ['tabled.c', []],
}
  test_roms += custom_target(
    input: [rom_objects.process('roms' / program[0], extra_args: program[1]), ucode_objects['s2dex']],
    output: [name + '.z64', name + '.elf'],
    command: rom_link,
  )
endforeach

suites += {
  'rom': {
    'sources': files('devices.c', 'files.c', 'frames.c', 'swap.c')
    + (sdl_dep.found() ? files('play.c') : []),
    'depends': test_roms + (sdl_dep.found() ? [play_exe, view_exe] : []),
  },
}
