example_exe = executable('rcpsim-example', 'example.c', c_args: strict_args, dependencies: rcpsim_dep)
