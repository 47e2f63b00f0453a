/* A QEMU plugin. At each call of the guest's tine_platform_clock, it appends the number of instructions
 * executed so far (packets, on Hexagon) to the file that TINE_COUNTS names, as a native 64-bit integer.
 * Distributions ship no qemu-plugin.h, so the few prototypes are declared here. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The interface's version: 1 up to QEMU 8, and 2 from QEMU 9 on, which dropped the inline counter. */
#ifndef TINE_PLUGIN_VERSION
#define TINE_PLUGIN_VERSION 1
#endif

void qemu_plugin_register_vcpu_tb_trans_cb(uint64_t id, void (*callback)(uint64_t, void *));
void qemu_plugin_register_vcpu_tb_exec_cb(void *block, void (*callback)(unsigned, void *), int flags,
                                          void *data);
void qemu_plugin_register_vcpu_tb_exec_inline(void *block, int operation, void *counter, uint64_t amount);
size_t qemu_plugin_tb_n_insns(const void *block);
void *qemu_plugin_tb_get_insn(const void *block, size_t index);
const char *qemu_plugin_insn_symbol(const void *instruction);

const int qemu_plugin_version = TINE_PLUGIN_VERSION;

static uint64_t executed;
static FILE *log_file;

static void log_count(unsigned cpu, void *data) {
    (void)cpu, (void)data;
    if (fwrite(&executed, sizeof executed, 1, log_file) != 1 || fflush(log_file)) abort();
}

#if TINE_PLUGIN_VERSION == 1
static void count_block(void *block, size_t length) {
    enum { ADD = 0 };
    qemu_plugin_register_vcpu_tb_exec_inline(block, ADD, &executed, length);
}
#else
static void add_length(unsigned cpu, void *length) { (void)cpu, executed += (uintptr_t)length; }

static void count_block(void *block, size_t length) {
    qemu_plugin_register_vcpu_tb_exec_cb(block, add_length, 0, (void *)length);
}
#endif

static void translate(uint64_t id, void *block) {
    (void)id;
    const char *function = qemu_plugin_insn_symbol(qemu_plugin_tb_get_insn(block, 0));
    if (function && strcmp(function, "tine_platform_clock") == 0)
        qemu_plugin_register_vcpu_tb_exec_cb(block, log_count, 0, NULL);
    else
        count_block(block, qemu_plugin_tb_n_insns(block));
}

int qemu_plugin_install(uint64_t id, const void *info, int argc, char **argv) {
    (void)info, (void)argc, (void)argv;
    const char *path = getenv("TINE_COUNTS");
    log_file = path ? fopen(path, "wb") : NULL;
    if (!log_file) return 1;
    qemu_plugin_register_vcpu_tb_trans_cb(id, translate);
    return 0;
}
