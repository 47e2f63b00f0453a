"""Plays cl6x or cl7x, with gcc. It takes only TI's options, and refuses what TI's guide says that they lack.

mock_ti_compiler.py FOLDER/bin/cl6x OPTIONS AND FILES
"""

import re
import subprocess
import sys
from pathlib import Path

MACROS = {
    "cl6x": ["-D_TMS320C6X", "-D_TMS320C6600", "-DTSCL=(*mock_counter())"],
    "cl7x": ["-D__C7000__", "-D_nassert(claim)=((void)0)"],
}
TRANSLATED = {
    "--compile_only": "-c",
    "--c99": "-std=c99",
    "--c_file=": "",
    "--output_file=": "-o",
    "--include_path=": "-I",
    "--preproc_dependency=": "-MD -MF",
    "--search_path=": "-L",
    "-D": "-D",
}
IGNORED = re.compile(
    r"--(silicon_version=\d+|abi=eabi|relaxed_ansi|fp_mode=strict|fp_reassoc=off|opt_level=[0-4]"
    r"|opt_for_speed=[0-5]|preproc_with_compile|run_linker|map_file=.+|ram_model|(stack|heap)_size=\w+)|.+\.cmd"
)
ATTRIBUTES = "aligned|section|noinline|always_inline|unused"
REFUSED = re.compile(
    r"\b(near|far|interrupt|cregister|__builtin_\w+|(__)?asm(__)?"
    r"|(?<!long )long(?! long)|__int128|_Float16)\b"
    rf"|__attribute__\(\((?!{ATTRIBUTES})\w+|#pragma (?!MUST_ITERATE\(\d+\)|UNROLL\(1\)|DATA_SECTION)\w+"
    r"|#pragma (MUST_ITERATE|UNROLL).*\n(?!\s*(for|while)\b)"
)


def translated(option: str) -> list[str]:
    if IGNORED.fullmatch(option):
        return []
    for theirs, ours in TRANSLATED.items():
        if option.startswith(theirs):
            *before, last = ours.split(" ")
            return [*before, last + option.removeprefix(theirs)]
    if option.startswith("-"):
        sys.exit(f"unknown option {option}")
    return [option]


def own_code(preprocessed: str) -> str:
    """Without strings, and without what came from a system header."""
    parts = re.split(r'^# \d+ ".*"(.*)\n', preprocessed, flags=re.MULTILINE)
    code = "".join(text for flags, text in zip(parts[1::2], parts[2::2], strict=True) if "3" not in flags)
    return re.sub(r'"(\\.|[^"\\])*"', "", code)


def main() -> None:
    program, *options = sys.argv[1:]
    name, home = Path(program).name, Path(program).parents[1]
    with (home / "calls.txt").open("a") as log:
        print(*options, file=log)
    command = [
        "gcc",
        "-D__TI_COMPILER_VERSION__=8005000",
        "-U__SSE__",
        *MACROS[name],
        f"-isystem{home}/include",
    ]
    words = [word for option in options for word in translated(option)]
    if "-std=c99" in words and "-c" in words:
        inputs = [word for word in words if not word.startswith(("-o", "-M"))]
        text = subprocess.run([*command, *inputs, "-E"], check=True, stdout=subprocess.PIPE, text=True).stdout
        if found := REFUSED.search(own_code(text)):
            sys.exit(f"{name} would refuse {found[0]}")
        words += ["-Wall", "-Wextra", "-pedantic", "-Werror", "-Wno-unknown-pragmas"]
    sys.exit(subprocess.run([*command, *words]).returncode)


if __name__ == "__main__":
    main()
