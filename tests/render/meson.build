suites += {'render': {'sources': files('canvas.c', 'hazards.c', 'limits.c', 'pixels.c', 'textures.c')}}
