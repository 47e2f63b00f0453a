/* The client and the service on a transport that keeps messages apart, as RPMsg does. */
#include "device/client.h"
#include "service.h"
#include "support.h"

#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

enum { RPMSG_BYTES = 496, POOL_BYTES = 8192 };

typedef struct {
    int ends[2];
    pid_t server;
} Channel;

static size_t read_message(void *context, void *data, size_t most) {
    ssize_t size = read(((const Channel *)context)->ends[1], data, most);
    return size > 0 && size <= RPMSG_BYTES ? (size_t)size : 0;
}

static void write_message(void *context, const void *data, size_t size) {
    if (size > RPMSG_BYTES || write(((const Channel *)context)->ends[1], data, size) < 0) _exit(1);
}

static _Noreturn void serve(Channel *channel) {
    static uint8_t memory[POOL_BYTES];
    tine_pools pools = {0};
    tine_service service = {.config.loader = {.pools = &pools, .target = "hexagon"}};
    tine_pool_init(&pools.main, memory, sizeof memory);
    close(channel->ends[0]);
    tine_serve_messages(&service, &(tine_transport){channel, read_message, write_message});
    _exit(0);
}

static void hang_up(void *resource) {
    const Channel *channel = resource;
    close(channel->ends[0]);
    waitpid(channel->server, NULL, 0);
}

static Device *new_device(Context *cx) {
    Channel *channel = NEW(cx, Channel);
    assert_int_equal(socketpair(AF_UNIX, SOCK_SEQPACKET, 0, channel->ends), 0);
    channel->server = fork();
    if (channel->server == 0) serve(channel);
    close(channel->ends[1]);
    defer(cx, hang_up, channel);
    return greet_device(cx, link_on_descriptor(cx, "the channel", channel->ends[0], false));
}

static void answers_whole_messages(Context *cx) {
    const Device *device = new_device(cx);
    assert_string_equal(device->target, "hexagon");
    assert_in_range(device_status(device).main.capacity, POOL_BYTES - 16, POOL_BYTES);
    assert_int_equal(device_log(device).count, 0);
}

/* The checksum comes before the target, so that error shows that every chunk arrived. */
static void upload_for_another_target(Context *cx) {
    enum { BYTES = 2000 };
    tine_module_header *header = allocate(cx, BYTES, 1);
    for (int i = 0; i < BYTES; i++) ((uint8_t *)header)[i] = (uint8_t)i;
    *header =
        (tine_module_header){TINE_MODULE_MAGIC, TINE_MODULE_VERSION, .bytes = BYTES, .target = "cortex-m4"};
    header->checksum = tine_module_checksum(header);
    upload_module(new_device(cx), (Bytes){(const uint8_t *)header, BYTES}, "it", false);
}

static void carries_a_file_in_chunks(Context *cx) {
    assert_fails(cx, upload_for_another_target, "(error 36); compile it with --target hexagon");
}

int main(void) {
    const struct CMUnitTest tests[] = {TEST(answers_whole_messages), TEST(carries_a_file_in_chunks)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
