#include "adapters/jvm/gc_log.h"

#include "adapters/jvm/jvm.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

static void record_line(struct gc_log *log)
{
    log->line[log->used] = '\0';
    log->used = 0;
    if (!log->recorder)
        return;
    struct gc_log_line line = gc_log_parse(&log->parser, log->line);
    if (line.kind == GC_LOG_STALL) {
        recorder_delay(log->recorder, DELAY_STALL, line.time_ns - line.stall_ns, line.time_ns);
    } else if (line.kind == GC_LOG_STEP) {
        recorder_gc_step(log->recorder, line.time_ns, &line.step);
        log->latest_step_ns = line.time_ns;
    }
}

/* False once the JVM has closed the pipe. */
static bool read_lines(struct gc_log *log)
{
    char bytes[4096];
    ssize_t count;
    pthread_mutex_lock(&log->lock);
    while ((count = read(log->pipe, bytes, sizeof bytes)) > 0) {
        for (ssize_t i = 0; i < count; i++) {
            if (bytes[i] == '\n')
                record_line(log);
            else if (log->used + 1 < sizeof log->line)
                log->line[log->used++] = bytes[i];
        }
    }
    pthread_mutex_unlock(&log->lock);
    return count < 0 && (errno == EAGAIN || errno == EINTR);
}

static void *keep_pipe_empty(void *user)
{
    struct gc_log *log = user;
    pthread_setname_np(pthread_self(), "heaplab-gc-log");
    while (read_lines(log))
        poll(&(struct pollfd){log->pipe, POLLIN}, 1, -1);
    pthread_mutex_lock(&log->lock);
    log->turned_off = true;
    if (log->recorder)
        recorder_note(log->recorder,
                      "the JVM's GC log was turned off, so later collections are missing");
    pthread_mutex_unlock(&log->lock);
    return NULL;
}

bool gc_log_open(struct gc_log *log, jvmtiEnv *jvmti, JNIEnv *jni, struct recorder *recorder)
{
    int ends[2];
    if (pipe2(ends, O_CLOEXEC | O_NONBLOCK) != 0)
        return false;
    /* The JVM's own descriptor blocks, so no line is lost if the pipe fills. It gets that by
     * opening the end that stays open here, whose name therefore goes on meaning this pipe. */
    bool added = log_output_add(jvmti, jni, ends[0], GC_LOG_SELECTION);
    close(ends[1]);
    log->pipe = ends[0];
    pthread_mutex_init(&log->lock, NULL);
    if (added) {
        recorder_gc_log_opened(recorder);
        log->recorder = recorder;
        /* Without the thread, the pipe is still drained at every pause. */
        log->has_reader = pthread_create(&log->reader, NULL, keep_pipe_empty, log) == 0;
    } else {
        close(ends[0]);
    }
    return added;
}

bool gc_log_close(struct gc_log *log, jvmtiEnv *jvmti, JNIEnv *jni)
{
    enum { LONGEST_WAIT_S = 5 };
    if (!log->recorder)
        return true;
    pthread_mutex_lock(&log->lock);
    log->recorder = NULL;
    pthread_mutex_unlock(&log->lock);
    if (!log->turned_off)
        log_output_remove(jvmti, jni, log->pipe);
    struct timespec deadline = seconds_from_now(LONGEST_WAIT_S);
    if (log->has_reader && pthread_clockjoin_np(log->reader, NULL, CLOCK_MONOTONIC, &deadline) != 0)
        return false;
    close(log->pipe);
    return true;
}

void gc_log_drain(struct gc_log *log)
{
    if (log->recorder)
        read_lines(log);
}

void gc_log_catch_up(struct gc_log *log, uint64_t asked_ns)
{
    enum { POLLS = 1000, POLL_US = 1000 };
    for (int polls = 0; log->recorder && polls < POLLS; polls++) {
        if (!read_lines(log) || log->latest_step_ns >= asked_ns)
            return;
        usleep(POLL_US);
    }
}
