cli_commands += ['calibrate']
cli_sources += files('command.c')
calibration_files = []
if rom_cc.found()
  calibration_rom = custom_target(
    input: [
      rom_objects.process('roms/lists.c', 'roms/main.c', 'roms/probes.c', '../shooter/art_font.c'),
      custom_target(input: sample_ucode_elfs['transfers'], output: 'transfers.o', command: rom_ucode),
    ],
    output: ['calibration.z64', 'calibration.elf'],
    command: rom_link,
  )
  shipped_roms += calibration_rom
  calibration_files += custom_target(
    input: calibration_rom[0],
    output: 'calibration.z64.gz',
    command: ['gzip', '-9nc', '@INPUT@'],
    capture: true,
  )
endif
cli_sources += custom_target(
  input: calibration_files,
  output: 'calibration_rom.h',
  command: calibration_files.length() > 0 ? embed + ['--table', '@INPUT@'] : ['true'],
  capture: true,
)
