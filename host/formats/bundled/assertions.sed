# Turns `assertion 1, SOME_NAME, "Sentence."` into `{1, "bad-some-name", "Sentence."},`.
/^assertion /!d
:dashes
s/^([^"]*)_/\1-/
t dashes
s/^assertion +([0-9]+), ([^,]+), (.*)/{\1, "bad-\L\2\E", \3},/
