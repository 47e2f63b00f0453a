"""Random graphs with random options, against the evaluator. random_trials.py runs any number."""

import pytest

from conftest import PROGRAM
from random_graphs import random_case
from random_trials import Trial
from tools import script

TOGETHER = 10


@pytest.mark.parametrize("first", range(0, 300, TOGETHER))
def test_random_graphs(environment, first):
    failure = Trial(PROGRAM, environment).failure(range(first, first + TOGETHER))
    assert not failure, failure


def test_a_spoilt_kernel_is_found_and_shrunk_to_its_layer(environment, tmp_path):
    spoil = r"""for word; do case $word in */model.c) file="${word%.c}_kernels/softmax_float.h"
        [ ! -e "$file" ] || sed -i.old 's|1.0F / tine_sum|1.1F / tine_sum|' "$file";; esac; done
        exec cc "$@" -O0"""
    trial = Trial(PROGRAM, environment | {"CC": str(script(tmp_path / "cc", spoil)), "TINE_CFLAGS": ""})
    unmasked = (case for case in map(random_case, range(999)) if "= [" not in case.text)
    case = next(case for case in unmasked if " softmax(" in case.text and len(case.needed()) > 6)
    options = [["--target", "portable"], ["--arena-io"]]
    heading, *lines = trial.shrink(case, options, trial.fault(case, options)).splitlines()
    assert heading == "# --target portable"
    assert [line.split()[0] for line in lines[:3:2]] == ["input", "output"] and " softmax(" in lines[1]
