suites += {'advise': {'sources': files('advise.c')}}
