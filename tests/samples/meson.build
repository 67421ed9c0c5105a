suites += {'samples': {'sources': files('samples.c'), 'depends': [example_exe]}}
