/* A plugin as it would have been written for interface 1.0, built against that header, which is
 * beside it. Every later host of this major version must train with it, so neither file changes.
 * Between them its three trainers use every service and every optional call. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "altgrad/plugin.h"

#define TRY(call)                        \
    do {                                 \
        const ag_status status = (call); \
        if (status != AG_OK) {           \
            return status;               \
        }                                \
    } while (0)

typedef struct rule {
    const ag_host* host;
    const ag_network* network;
    float* scratch;
    const ag_tensor* feedback[];
} rule;

static ag_status create(const ag_host* host, const ag_network* network, const ag_value* options,
                        void** self) {
    (void)options;
    rule* it = calloc(1, sizeof *it + network->layer_count * sizeof it->feedback[0]);
    if (it == NULL) {
        host->set_error(host, "out of memory");
        return AG_ERROR;
    }
    it->host = host;
    it->network = network;
    *self = it;
    return AG_OK;
}

static void destroy(void* self) {
    free(((rule*)self)->scratch);
    free(self);
}

static const ag_layer* last_layer(const ag_network* network) {
    return network->layers[network->layer_count - 1];
}

/* ---- frozen-signal: direct feedback alignment ---- */

static ag_status make_feedback(rule* it, uint32_t layer, const ag_value* options) {
    const ag_host* host = it->host;
    const float size = (float)options[0].number;
    char name[32];
    int32_t is_new = 0;
    snprintf(name, sizeof name, "feedback.%u", layer);
    TRY(host->state(host, name, AG_F32, it->network->layers[layer]->outputs,
                    last_layer(it->network)->outputs, &it->feedback[layer], &is_new));
    TRY(host->set_rate(host, layer, options[2].number != 0 ? 0 : 1));
    if (!is_new) {
        return AG_OK;
    }
    return strcmp(options[1].text, "normal") == 0
               ? host->random(host, name, 0, AG_NORMAL, 0, size, it->feedback[layer])
               : host->random(host, name, 0, AG_UNIFORM, -size, size, it->feedback[layer]);
}

static ag_status create_with_feedback(const ag_host* host, const ag_network* network,
                                      const ag_value* options, void** self) {
    TRY(create(host, network, options, self));
    for (uint32_t layer = 0; layer + 1 < network->layer_count; ++layer) {
        const ag_status status = make_feedback(*self, layer, options);
        if (status != AG_OK) {
            destroy(*self);
            return status;
        }
    }
    return AG_OK;
}

static ag_status send_signal(void* self, const ag_batch* batch, uint32_t layer,
                             const ag_tensor* out) {
    const rule* it = self;
    const ag_tensor* error = batch->errors[it->network->layer_count - 1];
    return it->host->multiply(it->host, out, it->feedback[layer], error, 0, 1, 0);
}

static ag_status report_step(void* self, const ag_batch* batch) {
    const ag_host* host = ((rule*)self)->host;
    host->metric(host, "step", (double)batch->step);
    host->metric(host, "epoch", (double)batch->epoch);
    host->metric(host, "lr", batch->optimizer->lr);
    return AG_OK;
}

/* ---- frozen-step: backpropagation through one hidden layer ---- */

static ag_status need_one_hidden_layer(const ag_network* network, const ag_value* options,
                                       char* reason, size_t capacity) {
    (void)options;
    snprintf(reason, capacity, "it needs one hidden layer");
    return network->layer_count == 2 ? AG_OK : AG_ERROR;
}

/* The hidden layer's output, its error, and the output error. */
static ag_status make_room(rule* it, uint64_t samples, ag_tensor room[3]) {
    const ag_layer* last = last_layer(it->network);
    const uint64_t rows[3] = {last->inputs, last->inputs, last->outputs};
    free(it->scratch);
    it->scratch = malloc((rows[0] + rows[1] + rows[2]) * samples * sizeof(float));
    for (uint64_t k = 0; k < 3 && it->scratch != NULL; ++k) {
        float* data = it->scratch + k * last->inputs * samples;
        room[k] = (ag_tensor){sizeof(ag_tensor), AG_F32, rows[k], samples, data, NULL};
    }
    return it->scratch != NULL ? AG_OK : AG_ERROR;
}

static ag_status run_forward(rule* it, const ag_tensor* inputs, ag_tensor room[3],
                             const ag_tensor* scores) {
    const ag_host* host = it->host;
    const ag_layer* const* layers = it->network->layers;
    TRY(make_room(it, inputs->cols, room));
    TRY(host->forward(host, &room[0], layers[0]->weights, layers[0]->bias, inputs, AG_IDENTITY));
    TRY(host->activate(host, &room[0], &room[0], layers[0]->activation, AG_APPLY));
    return host->forward(host, scores, layers[1]->weights, layers[1]->bias, &room[0], AG_IDENTITY);
}

static ag_status step(void* self, const ag_batch* batch, const ag_tensor* scores) {
    rule* it = self;
    const ag_host* host = it->host;
    const ag_layer* const* layers = it->network->layers;
    ag_tensor room[3];
    TRY(run_forward(it, batch->activations[0], room, scores));
    TRY(host->loss(host, scores, batch->targets, batch->scale, &room[2], NULL));
    TRY(host->multiply(host, &room[1], layers[1]->weights, &room[2], AG_TRANSPOSE_A, 1, 0));
    TRY(host->activate(host, &room[1], &room[0], layers[0]->activation, AG_DERIVATIVE));
    TRY(host->learn(host, 0, &room[1], batch->activations[0]));
    ag_optimizer slower = *batch->optimizer;
    slower.struct_size = sizeof slower;
    slower.lr /= 2;
    return host->descend(host, layers[1]->weights, &room[2], &room[0], &slower);
}

static ag_status predict(void* self, const ag_tensor* inputs, const ag_tensor* scores) {
    ag_tensor room[3];
    return run_forward(self, inputs, room, scores);
}

static const void* extension(const char* id) {
    static const ag_predictor predictor = {sizeof(ag_predictor), predict};
    return strcmp(id, AG_EXTENSION_PREDICT) == 0 ? &predictor : NULL;
}

/* ---- frozen-solver: the perceptron's rule for the last layer, a pass at a time ---- */

static ag_status need_classes(const ag_network* network, const ag_value* options, char* reason,
                              size_t capacity) {
    (void)options;
    snprintf(reason, capacity, "it needs classes");
    return network->task == AG_CLASSIFICATION ? AG_OK : AG_ERROR;
}

static double declared_memory(const ag_network* network, const ag_value* options) {
    (void)network;
    return options[0].number;
}

typedef struct chunk {
    const ag_batch* batch;
    const ag_tensor* inputs;
    float* weights;
    uint64_t classes;
} chunk;

/* Each class's weights learn alone, so classes can go to different threads. */
static void correct(void* user, uint64_t begin, uint64_t end) {
    const chunk* at = user;
    const uint64_t width = at->inputs->rows;
    for (uint64_t row = begin; row < end; ++row) {
        for (uint64_t sample = 0; sample < at->batch->samples; ++sample) {
            const float* x = (const float*)at->inputs->data + sample * width;
            const float wanted = (uint64_t)at->batch->labels[sample] == row ? 1.0f : -1.0f;
            float score = 0;
            for (uint64_t i = 0; i < width; ++i) {
                score += at->weights[row + i * at->classes] * x[i];
            }
            for (uint64_t i = 0; i < width && wanted * score < 1; ++i) {
                at->weights[row + i * at->classes] += 0.01f * wanted * x[i];
            }
        }
    }
}

/* Reports figures that are known: the passes, 16 + 9 for each, and -0.5. */
static ag_status report_sums(const ag_host* host) {
    const ag_tensor* passes = NULL;
    const ag_tensor* kept = NULL;
    void* count = NULL;
    void* number = NULL;
    int32_t is_new = 0;
    float numbers[4] = {1, 4, 2, 3};
    double gram[4] = {0};
    const ag_tensor square = {sizeof(ag_tensor), AG_F32, 2, 2, numbers, NULL};
    const ag_tensor wide = {sizeof(ag_tensor), AG_F64, 2, 2, gram, NULL};
    TRY(host->state(host, "passes", AG_I64, 1, 1, &passes, &is_new));
    TRY(host->map(host, passes, AG_WRITE, &count));
    TRY(host->multiply(host, &wide, &square, &square, AG_TRANSPOSE_B | AG_LOWER, 1, 0));
    TRY(host->state(host, "sum", AG_F64, 1, 1, &kept, &is_new));
    TRY(host->map(host, kept, AG_WRITE, &number));
    *(double*)number += gram[3];
    TRY(host->map(host, kept, AG_READ, &number));
    numbers[0] = -0.005f;
    TRY(host->activate(host, &square, &square, AG_LEAKY_RELU, AG_INVERSE));
    host->metric(host, "passes", (double)++*(int64_t*)count);
    host->metric(host, "sum", *(const double*)number);
    host->metric(host, "inverse", numbers[0]);
    return AG_OK;
}

static ag_status solve(void* self, uint64_t pass, uint64_t* passes) {
    const rule* it = self;
    const ag_host* host = it->host;
    const ag_layer* last = last_layer(it->network);
    const uint32_t layer = it->network->layer_count - 1;
    void* weights = NULL;
    if (pass == 0) {
        host->log(host, "first pass");
    }
    *passes = 10;
    TRY(host->map(host, last->weights, AG_WRITE, &weights));
    for (uint64_t first = 0; first < it->network->samples; first += 100) {
        const ag_batch* batch = NULL;
        TRY(host->progress(host, (double)first / (double)it->network->samples));
        TRY(host->read(host, layer, first, 100, &batch));
        chunk at = {batch, batch->activations[layer], weights, last->outputs};
        host->parallel_for(host, last->outputs, 2, correct, &at);
    }
    return report_sums(host);
}

/* ---- Declarations ---- */

static const char* const draws[] = {"uniform", "normal", NULL};
static const ag_option size = {sizeof(ag_option),
                               AG_OPTION_REAL,
                               "size",
                               "Of the feedback",
                               {0.2, NULL},
                               0,
                               2,
                               NULL,
                               AG_HAS_MIN | AG_EXCLUDES_MIN | AG_HAS_MAX};
static const ag_option draw = {
    sizeof(ag_option), AG_OPTION_TEXT, "draw", "Of the feedback", {0, "uniform"}, 0, 0, draws, 0};
static const ag_option freeze = {
    sizeof(ag_option), AG_OPTION_BOOL, "freeze", "The hidden layers", {0, NULL}, 0, 0, NULL, 0};
static const ag_option bytes = {
    sizeof(ag_option), AG_OPTION_INT, "bytes", "The memory to declare", {0, NULL}, 0, 0, NULL,
    AG_HAS_MIN};
static const ag_option* const signal_options[] = {&size, &draw, &freeze};
static const ag_option* const solver_options[] = {&bytes};
static const ag_optimizer suggested = {
    sizeof(ag_optimizer), AG_ADAM, 0.004, 0, 0, 0.9, 0.999, 1e-8};

static const ag_trainer signal_trainer = {.struct_size = sizeof(ag_trainer),
                                          .level = AG_LEVEL_SIGNAL,
                                          .id = "frozen-signal",
                                          .summary = "Direct feedback alignment",
                                          .options = signal_options,
                                          .option_count = 3,
                                          .create = create_with_feedback,
                                          .destroy = destroy,
                                          .signal = send_signal,
                                          .after_step = report_step,
                                          .optimizer = &suggested};
static const ag_trainer step_trainer = {.struct_size = sizeof(ag_trainer),
                                        .level = AG_LEVEL_STEP,
                                        .id = "frozen-step",
                                        .summary = "Backpropagation through one hidden layer",
                                        .create = create,
                                        .destroy = destroy,
                                        .step = step,
                                        .check = need_one_hidden_layer,
                                        .optimizer = &suggested,
                                        .extension = extension};
static const ag_trainer solver_trainer = {.struct_size = sizeof(ag_trainer),
                                          .level = AG_LEVEL_SOLVER,
                                          .id = "frozen-solver",
                                          .summary = "The perceptron's rule for the last layer",
                                          .options = solver_options,
                                          .option_count = 1,
                                          .create = create,
                                          .destroy = destroy,
                                          .solve = solve,
                                          .check = need_classes,
                                          .memory = declared_memory};

const ag_plugin* ag_plugin_v1(void) {
    static const ag_trainer* const trainers[] = {&signal_trainer, &step_trainer, &solver_trainer};
    static const ag_plugin plugin = {
        sizeof(ag_plugin), AG_VERSION_MAJOR, AG_VERSION_MINOR, 0, "1.0", trainers, 3};
    return &plugin;
}
