"""Memory pools, boards and the flash budget."""

import re
from itertools import pairwise

import pytest

from conftest import SANITIZERS
from tools import API, CROSS_COMPILERS, STRICT, call, output, refusal, report

# `hot` and `cold` have 4096 bytes each, and are alive at once. Products go over `hot`; `cold` is only added.
MODEL = """
input x: f32[16,64]
const w: f32[8,64] = random(1)
const v: f32[64,64] = random(2)
cold = softmax(x)
hot = softmax(cold)
mixed = dense(hot, v)
small = dense(hot, w)
y = add(mixed, cold)
output y = y
output small = small
"""
TWO_POOLS = ["--pool", "fast=4K", "--pool", "slow=1M"]


@pytest.fixture
def build(tine, graph_file, tmp_path):
    """build(*options) compiles MODEL into tmp_path/out."""

    def run(*options, model=MODEL, env=None):
        return tine("compile", graph_file(model), "-o", tmp_path / "out", "--json", *options, env=env)

    return run


def pools(process):
    return {pool["name"]: pool for pool in report(process)["pools"]}


def pools_in_call(folder, module):
    """The pools of a layer's operands, in order."""
    [arguments] = re.findall(rf"/\* {module}: .*?\*/(.*?);", (folder / "model.c").read_text(), re.S)
    return re.findall(r"TINE_POOL\((\w+)", arguments)


def test_the_released_api_for_pools_works(tine, tmp_path):
    options = ["--pool", "fast=1K,align=64", "--pool", "slow=1K", "--arena-io", "--target", "portable"]
    pins = ["--place", "x=slow", "--place-weights", "reversed=fast"]
    output(tine("compile", API / "total.txt", "-o", tmp_path, "--name", "pooled", *options, *pins))
    flags = [*STRICT, *SANITIZERS.split(), "-D_POSIX_C_SOURCE=200112L", "-I."]
    call("gcc", *flags, API / "pooled.c", *tmp_path.glob("*.c"), "-o", "firmware", cwd=tmp_path)
    assert call(tmp_path / "firmware") == ""


@pytest.mark.parametrize(
    "options",
    [
        ["--arena-io", "--pool", "a=100", "--pool", "b=5K,align=64", "--pool", "c=1M"],
        [*TWO_POOLS, "--place-weights", "*=slow", "--place", "cold=fast"],
        ["--board", "mps3-an547", "--pool", "dtcm=4K", "--place-weights", "small=isram"],
    ],
    ids=" ".join,
)
def test_pools_of_exactly_the_planned_size_give_the_right_answers(tine, graph_file, options):
    output(tine("verify", graph_file(MODEL), *options, env={"TINE_CFLAGS": SANITIZERS}))


def test_the_fast_pool_goes_to_the_most_accesses_per_byte(build, tmp_path):
    fast, slow = pools(build(*TWO_POOLS)).values()
    assert pools_in_call(tmp_path / "out", "hot") == ["slow", "fast"]
    assert fast["used_bytes"] == fast["capacity_bytes"] == 4096
    assert fast["access_share"] > 0.9 and fast["access_share"] + slow["access_share"] == pytest.approx(1)


def test_a_pool_with_room_for_everything_leaves_the_slower_ones_empty(build):
    alone = report(build())["arena_bytes"]
    fast, slow = pools(build("--pool", f"fast={alone}", "--pool", "slow=1M")).values()
    assert (fast["used_bytes"], slow["used_bytes"]) == (alone, 0)


def test_pins_overrule_the_plan_and_earlier_pins(build, tmp_path):
    output(build(*TWO_POOLS, "--place", "*=slow", "--place", "cold=fast"))
    assert pools_in_call(tmp_path / "out", "hot") == ["fast", "slow"]


def test_pinned_weights_take_room_in_their_pool(build, tmp_path):
    before = report(build("--pool", "fast=1M"))
    after = report(build("--pool", "fast=1M", "--place-weights", "mixed=fast"))
    assert after["pools"][0]["weight_bytes"] >= 64 * 64 * 4
    assert after["ram_bytes"] - before["ram_bytes"] == after["pools"][0]["weight_bytes"]
    assert after["weight_bytes"] == before["weight_bytes"]


@pytest.mark.parametrize(
    ("options", "culprit"),
    [
        (["--pool", "tight={}"], "the result of cold (4096 bytes)"),
        (["--pool", "fast=4K", "--pool", "tight={}"], "the result of cold (4096 bytes)"),
        (
            ["--pool", "tight={}", "--pool", "slow=1M", "--place-weights", "mixed=tight"],
            "the weights of mixed",
        ),
    ],
)
def test_a_small_pool_is_refused_with_the_least_size_that_works(build, options, culprit):
    def sized(size):
        return build(*(option.format(size) for option in options))

    message = refusal(sized(16))
    least = int(re.search(r"the pool tight has 16 bytes, and the least that works is (\d+)", message)[1])
    assert culprit in message
    assert pools(sized(least))["tight"]["used_bytes"] == least
    assert f"works is {least}" in refusal(sized(least - 1))


@pytest.mark.parametrize(
    ("options", "status", "words"),
    [
        ("--pool fast", 2, "a name and a size"),
        *((f"--pool fast={size}", 2, "takes a size") for size in ["", "-1", "1.5", "1e3", "4X", "9" * 30]),
        ("--pool 2fast=1K", 2, "cannot name a pool"),
        ("--pool a=1K,align=48", 2, "power of two"),
        ("--pool a=1K,section=a*", 2, "cannot name a section"),
        ("--pool a=1K,colour=red", 2, "not 'colour'"),
        ("--pool a=1K --pool A=2K", 2, "two pools are called A"),
        ("--pool a=1K --pool b=1K,section=.a_pool", 2, "two pools have the section"),
        ("--place hot=fast", 2, "no pool is called fast"),
        ("--pool a=1M --place warm=a", 1, "nothing to place is called warm"),
        ("--pool a=1M --place x=a", 1, "add --arena-io"),
        ("--pool a=1M --place-weights hot=a", 1, "hot has no weights"),
        ("--board mps9", 2, "rt685, rt700 or a board file"),
        ("--flash lots", 2, "--flash takes a size"),
    ],
)
def test_wrong_options_are_refused(build, options, status, words):
    assert words in refusal(build(*options.split()), status)


def test_the_fragment_places_the_pools_for_gnu_ld(build, tmp_path):
    output(build("--board", "mps3-an547", "--pool", "dtcm=4K"))
    (tmp_path / "main.c").write_text("""#include "model.h"
        MODEL_DTCM_POOL_SECTION model_dtcm_pool fast;
        MODEL_ISRAM_POOL_SECTION model_isram_pool slow;
        model_state state;
        const model_config config = {.dtcm_pool = &fast, .isram_pool = &slow};
        int main(void) { return model_init(&state, &config); }
    """)
    (tmp_path / "board.ld").write_text("""MEMORY {
          FLASH : ORIGIN = 0x28000000, LENGTH = 8M
          DTCM : ORIGIN = 0x20000000, LENGTH = 4K
          ISRAM : ORIGIN = 0x21000000, LENGTH = 4M
          SRAM : ORIGIN = 0x01000000, LENGTH = 2M
          DDR : ORIGIN = 0x60000000, LENGTH = 2048M
        }
        SECTIONS {
          .text : { *(.text* .rodata*) } > FLASH
          INCLUDE model.ld
          .bss : { *(.bss*) } > SRAM
        }
    """)
    flags = [*STRICT, "-Og", "-ffunction-sections", "-Iout", "-Lout", "-Tboard.ld", "-nostdlib"]
    sources = ["main.c", "out/model.c", "out/model_weights.c"]
    call(*CROSS_COMPILERS["m55-gcc"], *flags, "-Wl,--gc-sections,--entry=main", *sources, cwd=tmp_path)
    symbols = call("nm", tmp_path / "a.out")
    assert "20000000 B fast" in symbols and "21000000 B slow" in symbols

    output(build())
    assert not (tmp_path / "out" / "model.ld").exists()


NO_COMPILER = {"TINE_CORTEX_M_CC": "no-such-compiler"}


@pytest.mark.parametrize(
    ("board", "target", "sizes"),
    [
        ("mps3-an547", "cortex-m55", {"dtcm": 512 << 10, "isram": 4 << 20, "sram": 2 << 20, "ddr": 2 << 30}),
        ("mps2-an386", "cortex-m4", {"sram": 4 << 20, "psram": 16 << 20}),
        (API / "version_1.board", "cortex-m55", {"tcm": 4096, "sram": 2 << 20}),
    ],
)
def test_a_board_is_a_target_and_pools(build, board, target, sizes):
    costs = report(build("--board", board, env=NO_COMPILER))
    assert costs["target"] == target
    assert [(pool["name"], pool["capacity_bytes"]) for pool in costs["pools"]] == list(sizes.items())


def test_a_board_file_has_what_the_options_have(build, tmp_path):
    tcm = pools(build("--board", API / "version_1.board", env=NO_COMPILER))["tcm"]
    assert (tcm["alignment"], tcm["section"]) == (64, ".bss.tcm")
    assert "*(.bss.tcm) } > DTCM" in (tmp_path / "out" / "model.ld").read_text()
    large = "input x: f32[1,1024]\nconst w: f32[512,1024] = random(1)\ny = dense(x, w)\noutput y = y"
    refused = build("--board", API / "version_1.board", model=large, env=NO_COMPILER)
    assert "the flash has 1572864 bytes" in refusal(refused)


def test_options_overrule_a_board_wherever_they_stand(build):
    changes = ["--target", "cortex-m7", "--pool", "extra=1K", "--pool", "sram=64K"]
    costs = report(build(*changes, "--board", "mps2-an386", env=NO_COMPILER))
    assert costs["target"] == "cortex-m7"
    assert [pool["capacity_bytes"] for pool in costs["pools"]] == [64 << 10, 16 << 20, 1024]
    assert "has 1024 bytes" in refusal(build("--flash", "1K", "--board", "mps2-an386", env=NO_COMPILER))


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("", "names no target"),
        ("target host", ":1: a board file starts with the line 'tine-board 1'"),
        ("# new\ntine-board 2", ":2: the file is of version 2"),
        ("tine-board 1\r\n\r\nram 4K\r\n", ":3: a line starts with target, flash or pool, not 'ram'"),
        ("tine-board 1\ntarget z80", ":2: there is no target 'z80'"),
        ("tine-board 1\nflash 1M\nflash 2M", ":3: the flash is stated twice"),
        ("tine-board 1\nflash 1 M", ":2: flash takes one value"),
        ("tine-board 1\npool", ":2: a pool takes a name and a size"),
        ("tine-board 1\n\0", "is not a board file"),
    ],
)
def test_a_wrong_board_file_is_refused_by_line(build, tmp_path, text, words):
    (tmp_path / "my.board").write_text(text)
    assert words in refusal(build("--board", tmp_path / "my.board"), 2)


def test_the_flash_holds_weights_and_code(build):
    costs = report(build("--target", "cortex-m4", "--flash", "1M"))
    weights, code = costs["weight_bytes"], costs["code_bytes"]
    assert code > 0
    message = refusal(build("--target", "cortex-m4", "--flash", weights + code - 1))
    assert f"the least that works is {weights + code}: {weights} of weights and {code} of code" in message


def test_without_the_compiler_only_the_weights_count(build):
    weights = report(build("--target", "cortex-m4"))["weight_bytes"]
    fits = build("--target", "cortex-m4", "--flash", weights, env=NO_COMPILER)
    assert "code_bytes" not in report(fits) and "only the weights count" in fits.stderr
    assert "the flash has" in refusal(build("--target", "cortex-m4", "--flash", weights - 1, env=NO_COMPILER))


def branches(count):
    """Each widens the input and narrows it again. As written, all the wide tensors are alive at once."""
    lines = ["input x: f32[1,16]"]
    for i in range(count):
        lines += [f"const up{i}: f32[1024,16] = random({i})", f"wide{i} = dense(x, up{i}) low=0"]
    for i in range(count):
        lines += [f"const down{i}: f32[16,1024] = random({count + i})", f"y{i} = dense(wide{i}, down{i})"]
    return "\n".join(lines + [f"output y{i} = y{i}" for i in range(count)])


def test_operators_run_in_the_order_that_needs_least(build, verify):
    as_written = report(build("-O0", "--target", "portable", model=branches(4)))
    ordered = report(build("--target", "portable", model=branches(4)))
    assert (as_written["arena_bytes"], ordered["arena_bytes"]) == (4 * 4096, 4096)
    verify(branches(4))


def test_an_order_that_cannot_be_bettered_stays(build):
    lines = ["input x: f32[1,64]", "a = softmax(x)", "b = softmax(a)", "c = log_softmax(a)"]
    model = "\n".join([*lines, "output c = c", "output b = b"])
    assert [layer["module"] for layer in report(build(model=model))["layers"]] == ["a", "b", "c"]


def test_a_chain_that_no_simple_order_packs_reaches_the_lower_bound(build):
    widths = [128] * 5 + [8] + [128] * 5
    lines = ["input v0: f32[1,128]"]
    for i, (before, after) in enumerate(pairwise(widths), 1):
        lines += [f"const w{i}: f32[{after},{before}] = random({i})", f"v{i} = dense(v{i - 1}, w{i}) low=0"]
    costs = report(build("--target", "portable", model="\n".join([*lines, "output y = v10"])))
    assert costs["arena_bytes"] == costs["arena_lower_bound_bytes"] == 2 * 128 * 4
