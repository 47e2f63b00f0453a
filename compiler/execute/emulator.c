#include "execute/emulator.h"

#include "base/text.h"

static bool fits(const Program *program, const Board *board) {
    /* The harness keeps a copy of the inputs and the state. The margins are for code and the stack. */
    enum { MEGABYTE = 1 << 20, CODE_PER_LAYER = 2048, MARGIN = 512 * 1024 };
    size_t flash = program->weight_bytes + (size_t)program->steps.count * CODE_PER_LAYER + MARGIN;
    size_t ram =
        program->arena_bytes + 2 * (program->state_bytes + program_totals(program).io_bytes) + MARGIN;
    return flash <= board->flash_megabytes * MEGABYTE && ram <= board->ram_megabytes * MEGABYTE;
}

const Board *choose_board(const Program *program, const Target *target) {
    const Board *board = target->board;
    if (!board || fits(program, board)) return board;
    while (!fits(program, board)) {
        if (!board->larger)
            fail(
                program->cx,
                "the model does not fit in the largest board that QEMU has for %s, with %zu MB each of flash "
                "and RAM; quantize it, or run it with --target host",
                target->name, board->ram_megabytes);
        board = board->larger;
    }
    note(program->cx, "the model is too large for the board %s, so the same code runs on %s",
         target->board->name, board->name);
    return board;
}

/* The slowest kernels, in float on Helium, are emulated over ten times faster. */
Allowance emulation_allowance(const Program *program) {
    const double at_least = 3, per_byte = 1e-7, per_layer = 0.02, per_mac = 5e-6, per_element = 1e-4;
    double seconds = 0;
    for (int i = 0; i < program->steps.count; i++) {
        const Step *step = program->steps.items[i];
        seconds += per_layer + per_mac * (double)step->macs;
        for (int j = 0; j < step->operands.count; j++) {
            View operand = step->operands.items[j];
            if (operand.buffer) seconds += per_element * (double)shape_count(operand.type.shape);
        }
    }
    size_t bytes = program->weight_bytes + program_totals(program).ram_bytes;
    return (Allowance){at_least + per_byte * (double)bytes, seconds};
}

void add_emulator(Context *cx, Command *command, const Target *target, const Board *board,
                  const char *plugin) {
    const Toolchain *toolchain = target->toolchain;
    ADD_ARGUMENTS(cx, command, tool_program(&toolchain->emulator));
    if (toolchain->emulator_flags) add_arguments(cx, command, toolchain->emulator_flags);
    if (plugin) ADD_ARGUMENTS(cx, command, "-plugin", plugin);
    if (!board) return;
    add_arguments(cx, command, board->flags);
    ADD_ARGUMENTS(cx, command, "-machine", board->name, "-nodefaults", "-display", "none", "-semihosting",
                  "-kernel");
}

void emulate(Command *command, const Executable *executable, const char *path, int64_t silent_calls,
             const char *counts_path) {
    Context *cx = executable->cx;
    add_emulator(cx, command, executable->target, executable->board,
                 counts_path ? build_counter(executable) : NULL);
    if (counts_path) command->setting = format(cx, "TINE_COUNTS=%s", counts_path);
    ADD_ARGUMENTS(cx, command, path);
    command->patience =
        executable->allowance.to_start + (double)silent_calls * executable->allowance.per_call;
}
