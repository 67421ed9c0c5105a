if not rom_cc.found()
  subdir_done()
endif

paces_rom = custom_target(
  input: [rom_objects.process('roms/paces.c'), ucode_objects['s2dex']],
  output: ['paces.z64', 'paces.elf'],
  command: rom_link,
)
overlay_elf = custom_target(
  input: custom_target(
    output: 'overlay.s.o',
    command: rsp_as + ['-o', '@OUTPUT@', meson.current_source_dir() / 'overlay.s'],
    depend_files: [files('overlay.s'), rsp_includes],
  ),
  output: 'overlay.elf',
  command: rsp_ld_bare + ['-o', '@OUTPUT@', '@INPUT@'],
)
overlay_object = custom_target(input: overlay_elf, output: 'overlay.o', command: rom_ucode)
frame_roms = [paces_rom]
foreach layout : ['0', '1', '2']
  frame_roms += custom_target(
    input: [rom_objects.process('roms/queue.c', extra_args: '-DLAYOUT=' + layout), overlay_object],
    output: ['queue' + layout + '.z64', 'queue' + layout + '.elf'],
    command: rom_link,
  )
endforeach

suites += {
  'frames': {
    'sources': files('../profile/profiles.c', 'fifo.c', 'profile.c'),
    'depends': frame_roms,
  },
}
