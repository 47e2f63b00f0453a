#include "device/virtual_board.h"

#include "base/files.h"
#include "base/text.h"
#include "device/firmware.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static void remove_link(void *path) { unlink(path); }

/* The user's name leads through the temporary folder, which goes even if this process is killed. So it
 * never comes to mean somebody else's terminal. */
static void publish(Workshop shop, const char *own_name, const char *name) {
    Context *cx = shop.cx;
    struct stat file;
    char folder[PATH_MAX];
    bool leads_nowhere = lstat(name, &file) == 0 && stat(name, &file) != 0;
    if (leads_nowhere) unlink(name);
    if (!realpath(shop.folder, folder) || symlink(path_join(cx, folder, own_name), name) != 0)
        fail(cx, "cannot create %s: %s; choose a new name", name, strerror(errno));
    defer(cx, remove_link, format(cx, "%s", name));
}

/* Returns the firmware's end. The other stays open here, or the firmware would see each client hang up. */
static int open_terminal(Workshop shop, const char *name) {
    int far_end = posix_openpt(O_RDWR | O_NOCTTY | O_CLOEXEC);
    const char *terminal =
        far_end >= 0 && grantpt(far_end) == 0 && unlockpt(far_end) == 0 ? ptsname(far_end) : NULL;
    if (!terminal || open(terminal, O_RDWR | O_NOCTTY | O_CLOEXEC) < 0 ||
        symlink(terminal, in_workshop(shop, "port")) != 0)
        fail(shop.cx, "cannot open a pseudo-terminal: %s", strerror(errno));
    publish(shop, "port", name);
    return far_end;
}

static int open_shared_memory(Workshop shop, const char *name) {
    enum { SHARED_BYTES = 4 << 20 };
    int descriptor = open(in_workshop(shop, "memory"), O_RDWR | O_CREAT | O_CLOEXEC, 0600);
    if (descriptor < 0 || ftruncate(descriptor, SHARED_BYTES) != 0)
        fail(shop.cx, "cannot create shared memory: %s", strerror(errno));
    publish(shop, "memory", name);
    return descriptor;
}

static sigset_t endings(void) {
    static const int numbers[] = {SIGHUP, SIGINT, SIGTERM, SIGCHLD};
    sigset_t signals;
    sigemptyset(&signals);
    for (int i = 0; i < COUNT_OF(numbers); i++) sigaddset(&signals, numbers[i]);
    return signals;
}

static void ping(Context *scratch, void *port) { connect_device(scratch, &(DeviceAddress){.port = port}); }

Process *start_virtual_board(Context *cx, const Target *target, const MemoryPools *pools,
                             const DeviceAddress *address) {
    Workshop shop = {cx, target, temporary_folder(cx)};
    Command command = build_firmware(shop, pools, address->shared_memory != NULL);
    int terminal = open_terminal(shop, address->port);
    push(cx, &command.descriptors, (Handover){terminal, STDIN_FILENO});
    push(cx, &command.descriptors, (Handover){terminal, STDOUT_FILENO});
    if (address->shared_memory)
        push(cx, &command.descriptors,
             (Handover){open_shared_memory(shop, address->shared_memory), SHARED_DESCRIPTOR});
    Process *firmware = start_process(cx, &command);
    close(terminal);

    /* The ping shows that the firmware had not stopped before its signal could be waited for. */
    sigset_t signals = endings();
    sigprocmask(SIG_BLOCK, &signals, NULL);
    with_scratch_context(cx, ping, format(cx, "%s", address->port));
    return firmware;
}

void keep_virtual_board(Context *cx, Process *firmware) {
    sigset_t signals = endings();
    int received = 0;
    sigwait(&signals, &received);
    if (received != SIGCHLD) return;
    sigprocmask(SIG_UNBLOCK, &signals, NULL);
    finish_process(cx, firmware, "running the firmware");
    fail(cx, "the firmware stopped; start it again");
}
