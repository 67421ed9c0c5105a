if not rom_cc.found()
  subdir_done()
endif

suites += {
  'runtime': {
    'sources': files('runtime.c'),
    'depends': [
      custom_target(
        input: [rom_objects.process('roms/tour.c'), ucode_objects['s2dex']],
        output: ['tour.z64', 'tour.elf'],
        command: rom_link,
      ),
    ],
  },
}
