if rom_cc.found()
  suites += {
    'calibrate': {
      'sources': files('calibrate.c'),
      'c_args': ['-DCALIBRATION_ROM="@0@"'.format(calibration_rom[0].full_path())],
      'depends': [calibration_rom],
    },
  }
endif
