/* The service's loop on each kind of transport. */
#include "serial.h"
#include "service.h"

void tine_serve_stream(tine_service *service, const tine_transport *transport) {
    tine_serial_reader reader = {0, false};
    tine_frame request, reply;
    uint8_t incoming[TINE_FRAME_BYTES], outgoing[TINE_SERIAL_BYTES];
    for (size_t count; (count = transport->read(transport->context, incoming, sizeof incoming)) > 0;) {
        for (size_t i = 0; i < count; i++) {
            const size_t size = tine_serial_take(&reader, incoming[i], &request);
            if (size == 0) continue;
            tine_answer(service, &request, size, &reply);
            transport->write(transport->context, outgoing, tine_serial_encode(&reply, outgoing));
        }
    }
}

void tine_serve_messages(tine_service *service, const tine_transport *transport) {
    struct {
        tine_frame frame;
        uint8_t excess; /* shows that a message was too long */
    } request;
    tine_frame reply;
    for (size_t size; (size = transport->read(transport->context, &request, TINE_FRAME_BYTES + 1)) > 0;)
        transport->write(transport->context, &reply, tine_answer(service, &request.frame, size, &reply));
}
