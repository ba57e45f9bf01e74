/* Trainers that learn nothing, and misbehave as the environment variable AWKWARD says:
 *   "fail"  `idle` returns an error in its second epoch;
 *   "crash" `idle` aborts the process there;
 *   "picky" `idle` returns an error for a batch of 32;
 *   "train" `idle` sends the process SIGINT at step 30;
 *   "score" `oracle` sends it SIGINT as it is first evaluated;
 *   "hang"  `sitter` sends it SIGTERM in its third pass, and never returns. */
#include <altgrad/plugin.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static int is_asked(const char* behaviour) {
    const char* asked = getenv("AWKWARD");
    return asked && strcmp(asked, behaviour) == 0;
}

static void zero(const ag_tensor* tensor) {
    memset(tensor->data, 0, tensor->rows * tensor->cols * sizeof(float));
}

static ag_status create(const ag_host* host, const ag_network* network, const ag_value* options,
                        void** self) {
    (void)network, (void)options;
    *self = (void*)host;
    return AG_OK;
}

static void destroy(void* self) {
    (void)self;
}

static ag_status no_signal(void* self, const ag_batch* batch, uint32_t layer,
                           const ag_tensor* out) {
    const ag_host* host = self;
    (void)layer;
    zero(out);
    host->metric(host, "step", (double)batch->step);
    if (is_asked("train") && batch->step == 30) {
        raise(SIGINT);
    }
    if (is_asked("crash") && batch->epoch == 1) {
        abort();
    }
    if ((is_asked("fail") && batch->epoch == 1) || (is_asked("picky") && out->cols == 32)) {
        host->set_error(host, "out of luck");
        return AG_ERROR;
    }
    return AG_OK;
}

static ag_status sit(void* self, uint64_t pass, uint64_t* passes) {
    (void)self;
    *passes = 4;
    if (is_asked("hang") && pass == 2) {
        raise(SIGTERM);
        for (;;) {
            pause();
        }
    }
    return AG_OK;
}

/* Always the first class. */
static ag_status predict(void* self, const ag_tensor* inputs, const ag_tensor* scores) {
    (void)self, (void)inputs;
    zero(scores);
    if (is_asked("score")) {
        raise(SIGINT);
    }
    return AG_OK;
}

static const void* extension(const char* id) {
    static const ag_predictor predictor = {sizeof predictor, predict};
    return strcmp(id, AG_EXTENSION_PREDICT) == 0 ? &predictor : NULL;
}

#define TRAINER(name, at_level)                                                                \
    .struct_size = sizeof(ag_trainer), .level = (at_level), .id = (name), .summary = "A test", \
    .create = create, .destroy = destroy

const ag_plugin* ag_plugin_v1(void) {
    static const ag_trainer idle = {TRAINER("idle", AG_LEVEL_SIGNAL), .signal = no_signal};
    static const ag_trainer oracle = {TRAINER("oracle", AG_LEVEL_SIGNAL), .signal = no_signal,
                                      .extension = extension};
    static const ag_trainer sitter = {TRAINER("sitter", AG_LEVEL_SOLVER), .solve = sit};
    static const ag_trainer* const trainers[] = {&idle, &oracle, &sitter};
    static const ag_plugin plugin = {
        sizeof plugin, AG_VERSION_MAJOR, AG_VERSION_MINOR, 0, "1.0", trainers, 3};
    return &plugin;
}
