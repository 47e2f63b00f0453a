#include "device/link.h"

#include "../../runtime/device/serial.h"
#include "base/files.h"
#include "base/process.h"
#include "base/text.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <math.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <termios.h>
#include <time.h>
#include <unistd.h>

struct Link {
    Context *cx;
    const char *name;
    int descriptor;
    bool is_stream;
    uint32_t sequence;
    double patience, deadline; /* of the exchange under way */
    tine_frame reply;
    tine_serial_reader reader;
    uint8_t incoming[TINE_SERIAL_BYTES];
    size_t incoming_count, incoming_used;
};

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

/* Each client starts its numbers elsewhere, so it cannot take a reply to a dead one for its own. */
Link *link_on_descriptor(Context *cx, const char *name, int descriptor, bool is_stream) {
    Link *link = NEW(cx, Link);
    *link = (Link){cx, name, descriptor, is_stream, .sequence = (uint32_t)(uint64_t)(now() * 1e9)};
    return link;
}

static speed_t speed_for(Context *cx, int baud) {
    static const struct {
        int baud;
        speed_t speed;
    } speeds[] = {{9600, B9600},       {19200, B19200},     {38400, B38400},    {57600, B57600},
                  {115200, B115200},   {230400, B230400},   {460800, B460800},  {921600, B921600},
                  {1000000, B1000000}, {2000000, B2000000}, {3000000, B3000000}};
    Text known = {.cx = cx};
    for (int i = 0; i < COUNT_OF(speeds); i++) {
        if (speeds[i].baud == baud) return speeds[i].speed;
        append(&known, "%s%d", i ? ", " : "", speeds[i].baud);
    }
    fail(cx, "a serial port has no speed of %d baud; choose from %s", baud, known.data);
}

static void set_up_serial_port(const Link *link, int baud) {
    struct termios settings;
    bool is_set = tcgetattr(link->descriptor, &settings) == 0;
    if (is_set) {
        cfmakeraw(&settings);
        settings.c_cflag = (settings.c_cflag | CLOCAL | CREAD) & ~(tcflag_t)(CSTOPB | HUPCL);
        settings.c_iflag &= ~(tcflag_t)IXOFF;
        if (baud) cfsetspeed(&settings, speed_for(link->cx, baud));
        is_set =
            tcsetattr(link->descriptor, TCSANOW, &settings) == 0 && tcflush(link->descriptor, TCIFLUSH) == 0;
    }
    if (!is_set) fail(link->cx, "cannot set up the serial port %s: %s", link->name, strerror(errno));
}

/* Frames are not for writing to just any device. */
static bool is_rpmsg(const char *path) {
    char resolved[PATH_MAX];
    struct stat file;
    return realpath(path, resolved) && starts_with(path_name(resolved), "rpmsg") && stat(path, &file) == 0 &&
           S_ISCHR(file.st_mode);
}

static void close_link(void *resource) { close(((const Link *)resource)->descriptor); }

Link *open_link(Context *cx, const char *path, int baud) {
    int descriptor = open(path, O_RDWR | O_NOCTTY | O_NONBLOCK | O_CLOEXEC);
    if (descriptor < 0)
        fail(cx, "cannot open %s: %s; connect the board, or try one here with `tine device serve`", path,
             strerror(errno));
    Link *link = link_on_descriptor(cx, path, descriptor, isatty(descriptor));
    defer(cx, close_link, link);
    if (!link->is_stream && !is_rpmsg(path))
        fail(cx,
             "%s is neither a serial port nor an RPMsg device; name one such as /dev/ttyACM0 or /dev/rpmsg0",
             path);
    if (flock(descriptor, LOCK_EX | LOCK_NB) != 0) {
        note(cx, "waiting for another program to finish with %s", path);
        if (flock(descriptor, LOCK_EX) != 0) fail(cx, "cannot lock %s: %s", path, strerror(errno));
    }
    if (link->is_stream) set_up_serial_port(link, baud);
    return link;
}

static void await(const Link *link, short event) {
    for (double left; (left = link->deadline - now()) > 0;)
        if (poll(&(struct pollfd){link->descriptor, event, 0}, 1, (int)fmin(ceil(left * 1e3), INT_MAX)) > 0)
            return;
    fail(link->cx,
         "%s gave no answer in %.3g s; check that its firmware runs the service, and --baud; "
         "TINE_PATIENCE=SECONDS allows more",
         link->name, link->patience);
}

/* Of a read or a write; 0 means to try again. */
static size_t bytes_moved(const Link *link, ssize_t result) {
    if (result > 0) return (size_t)result;
    if (result < 0 && (errno == EAGAIN || errno == EINTR)) return 0;
    fail(link->cx, "the device at %s has gone (%s); start it again", link->name,
         result < 0 ? strerror(errno) : "it hung up");
}

static void send_frame(const Link *link, const tine_frame *frame) {
    uint8_t line[TINE_SERIAL_BYTES];
    const uint8_t *data = link->is_stream ? line : (const uint8_t *)frame;
    size_t size = link->is_stream ? tine_serial_encode(frame, line) : frame->header.bytes;
    for (size_t done = 0;
         (done += bytes_moved(link, write(link->descriptor, data + done, size - done))) < size;)
        await(link, POLLOUT);
}

static size_t receive(const Link *link, void *data, size_t most) {
    await(link, POLLIN);
    return bytes_moved(link, read(link->descriptor, data, most));
}

static size_t receive_frame(Link *link) {
    if (!link->is_stream) return receive(link, &link->reply, sizeof link->reply);
    for (;;) {
        while (link->incoming_used < link->incoming_count) {
            size_t size =
                tine_serial_take(&link->reader, link->incoming[link->incoming_used++], &link->reply);
            if (size) return size;
        }
        link->incoming_count = receive(link, link->incoming, sizeof link->incoming);
        link->incoming_used = 0;
    }
}

/* Anything else is a boot message, or meant for an earlier client. */
static bool answers(const tine_frame *reply, size_t size, const tine_frame *request) {
    return size >= sizeof reply->header && reply->header.sequence == request->header.sequence &&
           reply->header.type & TINE_REPLY;
}

const tine_frame *exchange_frames(Link *link, tine_frame *request, size_t body_bytes, double seconds) {
    link->patience = chosen_patience(link->cx, seconds);
    link->deadline = now() + link->patience;
    request->header.sequence = ++link->sequence;
    tine_seal_frame(request, body_bytes);
    send_frame(link, request);

    const tine_frame *reply = &link->reply;
    size_t size = receive_frame(link);
    while (!answers(reply, size, request)) size = receive_frame(link);
    if (size > sizeof *reply || size != reply->header.bytes ||
        reply->header.checksum != tine_frame_checksum(reply))
        fail(link->cx, "a reply from %s is damaged; check the cable, or try a lower --baud", link->name);
    return reply;
}
