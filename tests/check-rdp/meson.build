suites += {'check-rdp': {'sources': files('commands.c', 'fifo.c', 'rig.c')}}
