#!/bin/sh
# Builds listen.c for a Cortex-M4, and runs it under QEMU on 16-bit PCM at 8 kHz from standard input.
# Arguments are further options for `tine compile`. $TINE names another build of that program.
set -eu
here=$(dirname "$0")
root=$here/../..
platform=$root/runtime/platform
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
trap 'exit 130' INT TERM

"${TINE:-$root/build/tine}" compile "$here/listener.pt2" -o "$work/model" --target cortex-m4 \
    --stream 1 --io pcm-in --precision int8 --calibrate "$here/calibration" "$@" >&2

clang-19 --target=arm-none-eabi -mcpu=cortex-m4 -mfloat-abi=hard -std=c99 -O2 -Wall -Wextra -pedantic \
    -ffreestanding -nostdlib -ffunction-sections -Wl,--gc-sections --ld-path=ld.lld-19 \
    -I"$work/model" -I"$platform" -L"$platform/cortex_m" -T mps2-an386.ld -o "$work/firmware" \
    "$here/listen.c" "$here/board.c" "$work"/model/*.c "$platform"/cortex_m/*.c

qemu-system-arm -machine mps2-an386 -nodefaults -display none -semihosting -kernel "$work/firmware"
