#include "command_table.h"

#include "commands.h"

#include <string.h>

const CommandEntry commands[] = {
    {"compile",
     COMPILE,
     compile_command,
     "MODEL -o DIR",
     "write a self-contained folder of C, and print what it costs",
     {"net.pt2 -o net", "net.pt2 -o net --target cortex-m55 --precision int8 --calibrate samples/",
      "kws.tflite -o kws --ram 16K --report kws.html"}},
    {"run",
     RUN,
     run_command,
     "MODEL -i FILE... [-o FILE]",
     "compile, build and run on the target",
     {"vad.pt2 -i speech.wav", "net.onnx -i cat.jpg --resize crop --classes names.txt",
      "net.pt2 -i inputs.npz -o outputs.npz --target hexagon"}},
    {"verify",
     VERIFY,
     verify_command,
     "MODEL [-i FILE...]",
     "compare with the answers in the file, or with the evaluator",
     {"net.pt2 -i answers.npz --target cortex-m4",
      "net.pt2 --precision int8 --calibrate train/ -i test/ --classes names.txt"}},
    {"bench",
     BENCH,
     bench_command,
     "MODEL [-i FILE...]",
     "measure time or instructions, in all and per layer",
     {"net.pt2", "kws.tflite --target cortex-m55 --report kws.html"}},
    {"inspect",
     INSPECT,
     inspect_command,
     "MODEL",
     "show inputs, outputs, state, operators and what cannot compile",
     {"net.pt2", "--operators"}},
    {"targets",
     TARGETS,
     targets_command,
     "",
     "list the targets, their tools and how far each is tested",
     {"--json"}},
    {"device ping",
     QUERY,
     device_ping_command,
     "",
     "see whether the resident firmware answers",
     {"--device /dev/ttyUSB0 --baud 115200"}},
    {"device status",
     QUERY,
     device_status_command,
     "",
     "show its pools and models",
     {"--device /dev/ttyUSB0"}},
    {"device log",
     QUERY,
     device_log_command,
     "",
     "show its last loads and errors",
     {"--device /dev/ttyUSB0"}},
    {"device load",
     LOAD,
     device_load_command,
     "FILE",
     "load a module or weights, and print the handle",
     {"net/net.module", "net/weights.bin --model 1"}},
    {"device unload", UNLOAD, device_unload_command, "HANDLE", "unload a model or weights", {"1"}},
    {"device infer",
     INFER,
     device_infer_command,
     "HANDLE -i FILE...",
     "run a loaded model",
     {"1 -i speech.wav"}},
    {"device reset",
     RESET,
     device_reset_command,
     "[HANDLE]",
     "restore a model's initial state, or unload everything",
     {"1"}},
    {"device serve",
     SERVE,
     device_serve_command,
     "",
     "run the firmware here, natively or under QEMU",
     {"--device ./board --target cortex-m55"}},
    {"device sources",
     SOURCES,
     device_sources_command,
     "-o DIR",
     "write its C, for your own firmware",
     {"-o service"}},
    {0},
};

int words_in_name(const CommandEntry *command) { return strchr(command->name, ' ') ? 2 : 1; }

const CommandEntry *find_command(int count, char *const *words) {
    const char *group = count > 1 && same_string(words[0], "device") ? "device " : "";
    for (const CommandEntry *command = commands; count > 0 && command->name; command++)
        if (starts_with(command->name, group) && words_in_name(command) == (*group ? 2 : 1) &&
            same_string(command->name + strlen(group), words[*group ? 1 : 0]))
            return command;
    return NULL;
}

Strings command_words(Context *cx, const char *group) {
    Strings words = {0};
    for (const CommandEntry *command = commands; command->name; command++) {
        if (!starts_with(command->name, group)) continue;
        const char *rest = command->name + strlen(group), *word = copy_string(cx, rest, strcspn(rest, " "));
        if (words.count == 0 || !same_string(words.items[words.count - 1], word)) push(cx, &words, word);
    }
    return words;
}
