#include "stream_report.h"

#include "report.h"

#include <inttypes.h>

static const char *frames_text(Context *cx, int64_t count) {
    return format(cx, "%s frame%s", count_text(cx, count), count == 1 ? "" : "s");
}

void add_stream_rows(const Program *program, Strings *cells) {
    Context *cx = program->cx;
    const Timing *timing = program->timing;
    if (!timing) return;
    ADD_ROW(cx, cells, "hop", frames_text(cx, timing->hop), "of the input per call");
    for (int i = 0; i < program->outputs.count; i++) {
        Pace pace = timing->outputs[i];
        const char *name = program->outputs.items[i].name;
        if (is_signal(pace))
            ADD_ROW(cx, cells, "delay", frames_text(cx, pace.delay),
                    format(cx, "of %s, which gives %" PRId64 " per call", name, pace.frames));
        if (is_windowed(pace))
            ADD_ROW(cx, cells, "delay", format(cx, "%s calls", count_text(cx, pace.delay)),
                    format(cx, "before the first whole window of %s", name));
    }
}

void write_stream(JsonWriter *json, const Program *program) {
    const Timing *timing = program->timing;
    if (!timing) return;
    write_open(json, "stream", '{');
    write_integer(json, "hop", timing->hop);
    write_integer(json, "flush_calls", timing->flush_calls);
    write_integer(json, "shortest", timing->shortest);
    write_open(json, "outputs", '[');
    for (int i = 0; i < program->outputs.count; i++) {
        Pace pace = timing->outputs[i];
        write_open(json, NULL, '{');
        write_string(json, "kind", is_signal(pace) ? "signal" : is_windowed(pace) ? "window" : "steady");
        if (is_signal(pace)) write_integer(json, "time_axis", pace.axis);
        write_integer(json, "frames", pace.frames);
        write_integer(json, "delay", pace.delay);
        write_close(json, '}');
    }
    write_close(json, ']');
    write_close(json, '}');
}

static double cost_per_second(const Measurement *measurement) {
    return (double)measurement->total * measurement->calls_per_second;
}

void print_real_time(const Target *target, const Measurement *measurement, const Samples *samples) {
    if (measurement->calls_per_second == 0) return;
    if (is_emulated(target))
        printf("%.2f million %s per second of audio", cost_per_second(measurement) / 1e6,
               target->toolchain->unit);
    else
        printf("A real-time factor of %.3g (%.0f times as fast as the audio)",
               cost_per_second(measurement) / 1e9, 1e9 / cost_per_second(measurement));
    printf(", with calls of %" PRId64 " frame%s at %d Hz.\n", samples->frames,
           samples->frames == 1 ? "" : "s", samples->sample_rate);
}

void write_real_time(JsonWriter *json, const Target *target, const Measurement *measurement) {
    if (is_emulated(target))
        write_integer(json, "worst_instructions", measurement->worst);
    else
        write_real(json, "worst_ms", (double)measurement->worst / 1e6);
    if (measurement->calls_per_second == 0) return;
    if (is_emulated(target))
        write_real(json, "million_instructions_per_second", cost_per_second(measurement) / 1e6);
    else
        write_real(json, "real_time_factor", cost_per_second(measurement) / 1e9);
}
