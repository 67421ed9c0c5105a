suites += {'advise': {'sources': files('advise.c')}}
if rom_cc.found()
  suites += {
    'advise': {
      'sources': files('advise.c', 'rom.c'),
      'c_args': ['-DSHOOTER_ROM="@0@"'.format(shooter_rom[0].full_path())],
      'depends': [shooter_rom],
    },
  }
endif
