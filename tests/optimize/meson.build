optimize_tests = files(
  '../rsp/programs.c',
  '../rsp/rig.c',
  'command.c',
  'compare.c',
  'properties.c',
  'prove.c',
  'timing.c',
  'workshop.c',
)
optimize_inputs = [ucode_elfs['s2dex']]
if rom_cc.found()
  optimize_tests += files('rom.c')
  optimize_inputs += shooter_rom
endif

suites += {'optimize': {'sources': optimize_tests, 'depends': optimize_inputs}}
