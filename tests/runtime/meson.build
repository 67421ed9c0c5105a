if not rom_cc.found()
  subdir_done()
endif

runtime_rom = custom_target(
  input: [
    rom_objects.process('roms/tour.c'),
    custom_target(input: ucode_elfs['s2dex'], output: 's2dex.o', command: rom_ucode),
  ],
  output: ['tour.z64', 'tour.elf'],
  command: rom_link,
  build_by_default: true,
)
