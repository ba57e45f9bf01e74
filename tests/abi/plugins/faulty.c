/* Backpropagation many times over: each trainer but `sound` has the one fault that its id names. */
#include <altgrad/plugin.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* clang-format off */
#define FAULTS(X) \
    X(sound) X(fails) X(crashes) X(hangs) X(exits) X(recurses) X(crashes_in_loop) \
    X(no_summary) X(bad_choice) X(silent) X(forgets) X(own_random) X(uninitialized) \
    X(shared_static) X(unsaved_count) X(redraws_state) X(needs_pairs) X(needs_bias) \
    X(overruns) X(half_writes) X(edits_batch) X(overruns_state) \
    X(edits_read_only) X(divides_by_zero)
/* clang-format on */

#define AS_ENUMERATOR(fault) fault,
enum fault { FAULTS(AS_ENUMERATOR) };

typedef struct rule {
    enum fault fault;
    const ag_host* host;
    const ag_network* network;
    const ag_tensor* state; /* 3 x 1 */
    int is_second_way;
    uint64_t calls;
    float* never_written;
} rule;

static const ag_network* latest_network;

static ag_status create(enum fault fault, const ag_host* host, const ag_network* network,
                        const ag_value* options, void** self) {
    rule* it = malloc(sizeof *it);
    int32_t is_new = 0;
    *it =
        (rule){fault, host, network, NULL, strcmp(options[0].text, "second") == 0, 0, malloc(4096)};
    *self = it;
    latest_network = network;
    host->state(host, "state", AG_F32, 3, 1, &it->state, &is_new);
    if (is_new || fault == redraws_state) {
        host->random(host, "state", 0, AG_UNIFORM, 1, 2, it->state);
    }
    return AG_OK;
}

static void destroy(void* self) {
    free(((rule*)self)->never_written);
    free(self);
}

static float* map(const rule* it, const ag_tensor* tensor, uint32_t access) {
    void* data = NULL;
    it->host->map(it->host, tensor, access, &data);
    return data;
}

static int dig(int depth) {
    volatile char room[1024] = {0};
    return depth < 0 ? 0 : dig(depth + 1) + room[0];
}

static void dig_in_last_range(void* user, uint64_t begin, uint64_t end) {
    (void)user, (void)begin;
    dig(end == 2 ? 0 : -1);
}

/* The faults that end a call. */
static ag_status stumble(const rule* it, const ag_batch* batch) {
    const enum fault fault = it->fault;
    if (fault == crashes || (fault == needs_bias && it->network->layers[0]->bias == NULL)) {
        fputs("last words\n", stderr);
        raise(SIGSEGV);
    } else if (fault == hangs) {
        pause();
    } else if (fault == exits) {
        exit(0);
    } else if (fault == recurses) {
        dig(0);
    } else if (fault == crashes_in_loop) {
        it->host->parallel_for(it->host, 2, 1, dig_in_last_range, NULL);
    } else if (fault == fails || (fault == bad_choice && it->is_second_way) ||
               (fault == needs_pairs && batch->samples == 1)) {
        it->host->set_error(it->host, "it gave up");
        return AG_ERROR;
    }
    return AG_OK;
}

/* The faults that scale the signal. */
static float factor(rule* it, const ag_batch* batch) {
    const float first_input = *(const float*)batch->activations[0]->data;
    switch (it->fault) {
        case silent:
            return 0;
        case own_random:
            return 1 + (float)(rand() % 100) / 100;
        case uninitialized:
            return 1 + (float)((const unsigned char*)it->never_written)[2048] / 100;
        case shared_static:
            return latest_network == it->network ? 1 : 2;
        case unsaved_count:
            return 1 + 1 / (float)++it->calls;
        case redraws_state:
            return *map(it, it->state, AG_WRITE) *= 0.999F;
        case divides_by_zero:
            return first_input / first_input;
        default:
            return 1;
    }
}

/* The faults that write where they must not. They stay within memory that the host owns. */
static void scribble(const rule* it, const ag_batch* batch, const ag_tensor* out) {
    float* values = out->data;
    if (it->fault == overruns && out->rows * out->cols % 16 != 0) {
        values[out->rows * out->cols] = 0;
    } else if (it->fault == edits_batch) {
        *(float*)batch->activations[0]->data += 1;
    } else if (it->fault == overruns_state) {
        map(it, it->state, AG_WRITE)[3] = 0;
    } else if (it->fault == edits_read_only) {
        map(it, it->state, AG_READ)[0] += 1;
    }
}

static ag_status send_signal(void* self, const ag_batch* batch, uint32_t layer,
                             const ag_tensor* out) {
    rule* it = self;
    ag_tensor result = *out;
    ag_tensor error = *batch->errors[layer + 1];
    if (stumble(it, batch) != AG_OK) {
        return AG_ERROR;
    }
    if (it->fault == half_writes) {
        result.cols = error.cols = (out->cols + 1) / 2;
    }
    const ag_status status =
        it->host->multiply(it->host, &result, it->network->layers[layer + 1]->weights, &error,
                           AG_TRANSPOSE_A, factor(it, batch), 0);
    scribble(it, batch, out);
    return status;
}

/* The last layer's weights only decay. */
static ag_status decay(void* self, const ag_batch* batch, const ag_tensor* scores) {
    const rule* it = self;
    const ag_tensor* weights = it->network->layers[it->network->layer_count - 1]->weights;
    (void)batch;
    memset(scores->data, 0, scores->rows * scores->cols * sizeof(float));
    return it->host->descend(it->host, weights, weights, NULL, NULL);
}

#define AS_CREATE(fault)                                                            \
    static ag_status create_##fault(const ag_host* host, const ag_network* network, \
                                    const ag_value* options, void** self) {         \
        return create(fault, host, network, options, self);                         \
    }
FAULTS(AS_CREATE)

static const char* const ways[] = {"first", "second", NULL};
static const ag_option way = {sizeof way, AG_OPTION_TEXT, "way", "A way", {0, "first"}, 0, 0, ways};
static const ag_option* const options[] = {&way};

#define AS_TRAINER(fault)                                                   \
    &(const ag_trainer){sizeof(ag_trainer),                                 \
                        fault == forgets ? AG_LEVEL_STEP : AG_LEVEL_SIGNAL, \
                        #fault,                                             \
                        fault == no_summary ? NULL : "Has a fault",         \
                        options,                                            \
                        1,                                                  \
                        create_##fault,                                     \
                        destroy,                                            \
                        send_signal,                                        \
                        decay},
static const ag_trainer* const trainers[] = {FAULTS(AS_TRAINER)};

const ag_plugin* ag_plugin_v1(void) {
    static const ag_plugin plugin = {
        sizeof plugin, 1, 0, 0, "", trainers, sizeof trainers / sizeof trainers[0]};
    return &plugin;
}
