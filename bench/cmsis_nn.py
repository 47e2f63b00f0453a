"""What CMSIS-NN takes for one inference of MLPerf Tiny's int8 models; docs/performance.md has the method."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Baseline:
    instructions: int
    code_bytes: int
    scratch_bytes: int


# The most that is live at once, with the inputs and outputs.
ACTIVATION_BYTES = {
    "kws_ref_model": 16_000,
    "pretrainedResnet_quant": 49_152,
    "vww_96_int8": 55_296,
    "str_ww_ref_model": 6_656,
    "ad01_int8": 768,
}

BASELINES = {
    "cortex-m55": {
        "kws_ref_model": Baseline(1_752_668, 22_402, 4_464),
        "pretrainedResnet_quant": Baseline(4_568_085, 16_058, 2_304),
        "vww_96_int8": Baseline(6_250_238, 21_362, 4_464),
        "str_ww_ref_model": Baseline(396_153, 21_492, 7_440),
        "ad01_int8": Baseline(61_071, 3_762, 0),
    },
    "cortex-m4": {
        "kws_ref_model": Baseline(7_417_814, 26_280, 256),
        "pretrainedResnet_quant": Baseline(28_289_507, 24_230, 2_304),
        "vww_96_int8": Baseline(23_420_329, 26_280, 1_024),
        "str_ww_ref_model": Baseline(2_134_898, 25_644, 3_840),
        "ad01_int8": Baseline(570_449, 7_724, 0),
    },
}
