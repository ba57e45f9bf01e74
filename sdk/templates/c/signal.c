/* Direct feedback alignment, to start from: the output error reaches each hidden layer through a
 * fixed random matrix. The host does the rest of the step. Samples are columns. */
#include <altgrad/plugin.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct rule {
    const ag_host* host;
    uint32_t last;               /* the output layer's number */
    const ag_tensor* feedback[]; /* B for each hidden layer: the host holds and saves them */
} rule;

static ag_status make_feedback(rule* it, const ag_network* network, uint32_t layer, double gain) {
    const ag_host* host = it->host;
    const uint64_t width = network->layers[layer]->outputs;
    const uint64_t outputs = network->layers[it->last]->outputs;
    const float bound = (float)(gain * sqrt(6.0 / (double)(width + outputs)));
    char name[32];
    int32_t is_new = 0;
    snprintf(name, sizeof name, "feedback.%u", layer);
    const ag_status status =
        host->state(host, name, AG_F32, width, outputs, &it->feedback[layer], &is_new);
    if (status != AG_OK || !is_new) {
        return status; /* a resumed run gets the saved matrix back */
    }
    return host->random(host, name, 0, AG_UNIFORM, -bound, bound, it->feedback[layer]);
}

static ag_status create(const ag_host* host, const ag_network* network, const ag_value* options,
                        void** self) {
    rule* it = malloc(sizeof *it + network->layer_count * sizeof it->feedback[0]);
    if (it == NULL) {
        host->set_error(host, "out of memory");
        return AG_ERROR;
    }
    it->host = host;
    it->last = network->layer_count - 1;
    for (uint32_t layer = 0; layer < it->last; ++layer) {
        const ag_status status = make_feedback(it, network, layer, options[0].number);
        if (status != AG_OK) {
            free(it);
            return status;
        }
    }
    *self = it;
    return AG_OK;
}

/* The error at a hidden layer, before f': out (width x samples) = B E */
static ag_status send_signal(void* self, const ag_batch* batch, uint32_t layer,
                             const ag_tensor* out) {
    const rule* it = self;
    return it->host->multiply(it->host, out, it->feedback[layer], batch->errors[it->last], 0, 1, 0);
}

static const ag_option gain = {.struct_size = sizeof(ag_option),
                               .type = AG_OPTION_REAL,
                               .name = "gain",
                               .help = "Scale of the feedback weights",
                               .default_value = {.number = 1},
                               .min = 0,
                               .bounds = AG_HAS_MIN | AG_EXCLUDES_MIN};
static const ag_option* const options[] = {&gain};

static const ag_trainer trainer = {.struct_size = sizeof(ag_trainer),
                                   .level = AG_LEVEL_SIGNAL,
                                   .id = "@NAME@",
                                   .summary = "The output error, through a fixed random matrix",
                                   .options = options,
                                   .option_count = sizeof options / sizeof options[0],
                                   .create = create,
                                   .destroy = free,
                                   .signal = send_signal};
static const ag_trainer* const trainers[] = {&trainer};

const ag_plugin* ag_plugin_v1(void) {
    static const ag_plugin plugin = {.struct_size = sizeof(ag_plugin),
                                     .version_major = AG_VERSION_MAJOR,
                                     .version_minor = AG_VERSION_MINOR,
                                     .needs_minor = 0,
                                     .version = AG_PLUGIN_VERSION,
                                     .trainers = trainers,
                                     .trainer_count = sizeof trainers / sizeof trainers[0]};
    return &plugin;
}
