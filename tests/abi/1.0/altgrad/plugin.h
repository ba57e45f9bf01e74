/* The binary interface between the altgrad host and a trainer plugin. C99.
 *
 * Layout: matrices are dense and column-major, and samples are columns. Layer l
 * (from 0) computes Z = W A + b and hands f(Z) to the next; W is outputs x inputs.
 *
 * Versions: within a major version, fields are only appended, at or beyond the old
 * sizeof and never in its padding. Read a field only if struct_size covers it; treat
 * one beyond it as NULL. In a copy of a host's struct, set struct_size to your own.
 * A plugin is shown no kind of layer, activation, task or optimizer that is newer than
 * its version_minor: the host refuses such a stage. All below is since 1.0.
 *
 * Ownership: no allocation and no exception crosses this boundary. A pointer is
 * borrowed for the call that passes it, unless its comment says otherwise.
 *
 * Threads: calls on one instance never overlap, but may come from different
 * threads; separate instances may run at the same time. Call services only from
 * the thread that the host called you on, and start no threads: use parallel_for.
 * On all of those, denormal numbers are flushed to zero. */
#ifndef ALTGRAD_PLUGIN_H
#define ALTGRAD_PLUGIN_H

/* NOLINTBEGIN(modernize-*,performance-enum-size,readability-identifier-naming): this is C */
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define AG_VERSION_MAJOR 1
#define AG_VERSION_MINOR 0

#ifndef AG_PLUGIN_VERSION
#define AG_PLUGIN_VERSION "" /* altgrad_add_plugin() sets it to the CMake project's */
#endif

#define AG_EXPORT __attribute__((visibility("default")))

/* After a service returns anything but AG_OK, return that status to the host,
 * which already holds the reason and ends the stage whatever you return. So does
 * a misused service that returns nothing. */
typedef uint32_t ag_status;
enum { AG_OK = 0, AG_ERROR = 1, AG_CANCELLED = 2 };

/* ---- Tensors ---- */

typedef uint32_t ag_dtype;
enum { AG_F32 = 0, AG_F64 = 1, AG_I64 = 2 };

/* Numbers that the host keeps in a layout of its own. */
typedef struct ag_storage ag_storage;

/* A matrix: either dense (`data`), or held by the host (`storage`), as weights
 * and state are. Services take both kinds; ag_host.map shows a held one's numbers. */
typedef struct ag_tensor {
    uint32_t struct_size;
    ag_dtype dtype;
    uint64_t rows;
    uint64_t cols;
    void* data; /* element (r, c) is at r + c * rows */
    ag_storage* storage;
} ag_tensor;

/* ---- The network and a batch ---- */

typedef uint32_t ag_activation;
enum {
    AG_IDENTITY = 0,
    AG_TANH = 1,
    AG_SIGMOID = 2,
    AG_RELU = 3,
    AG_LEAKY_RELU = 4, /* slope 0.01 below zero */
    AG_SOFTMAX = 5     /* down each column; only ever a last layer's */
};

typedef uint32_t ag_layer_kind;
enum { AG_LAYER_DENSE = 0 };

typedef struct ag_layer {
    uint32_t struct_size;
    ag_layer_kind kind;
    uint64_t inputs;
    uint64_t outputs;
    const ag_tensor* weights; /* held; outputs x inputs */
    const ag_tensor* bias;    /* held; outputs x 1; NULL in a model without biases */
    ag_activation activation; /* the last layer's is softmax, sigmoid or identity */
} ag_layer;

typedef uint32_t ag_task;
enum { AG_CLASSIFICATION = 0, AG_REGRESSION = 1 };

typedef struct ag_network {
    uint32_t struct_size;
    uint32_t layer_count; /* at least 1; all but the last are hidden */
    const ag_layer* const* layers;
    uint64_t samples; /* in the training set; 0 when a saved model only predicts */
    ag_task task;
    ag_activation activation; /* of the hidden layers */
    float target_off;         /* a class's target in a sample of another class... */
    float target_on;          /* ...and in one of its own */
} ag_network;

typedef uint32_t ag_optimizer_kind;
enum { AG_SGD = 0, AG_ADAM = 1, AG_ADAMW = 2, AG_RMSPROP = 3 };

/* The formulas are PyTorch's. A kind ignores the fields that it has no use for. */
typedef struct ag_optimizer {
    uint32_t struct_size;
    ag_optimizer_kind kind;
    double lr;
    double weight_decay;
    double momentum; /* sgd, rmsprop */
    double beta1;    /* adam, adamw */
    double beta2;    /* adam, adamw; rmsprop's alpha */
    double eps;      /* adam, adamw, rmsprop */
} ag_optimizer;

/* Some training samples. Every tensor is dense f32, the host's, and read-only. */
typedef struct ag_batch {
    uint32_t struct_size;
    float scale;              /* r: 1 / samples under reduction = "mean", else 1 */
    uint64_t samples;         /* the columns of every tensor here */
    uint64_t step;            /* of this stage, from 0 */
    uint64_t epoch;           /* of this stage, from 0 */
    const ag_tensor* targets; /* Y: outputs x samples */
    const int32_t* labels;    /* each sample's class; NULL in regression */

    /* layer_count + 1 entries: [l] is layer l's input and [l + 1] its output.
     * The signal level gets all, the step level [0], and ag_host.read [0] to
     * [layer]. The others are NULL. Under dropout the hidden ones are masked and
     * scaled, so they are no longer f(Z). */
    const ag_tensor* const* activations;

    /* layer_count entries: [l] is D, the error at layer l's Z, scaled by r. The
     * last is the output error E. NULL until it has been computed: `signal` gets
     * those of later layers, and the signal level's `after_step` all that learn. */
    const ag_tensor* const* errors;

    /* The stage's optimizer at this step's scheduled rate. NULL for a solver. */
    const ag_optimizer* optimizer;
} ag_batch;

/* ---- Services ---- */

enum { AG_READ = 1, AG_WRITE = 2 }; /* ag_host.map: AG_WRITE can read too */

enum { /* ag_host.multiply */
       AG_TRANSPOSE_A = 1,
       AG_TRANSPOSE_B = 2,
       AG_LOWER = 4 /* only a square out's lower triangle is wanted; the rest becomes unspecified */
};

enum {                    /* ag_host.activate */
       AG_APPLY = 0,      /* out = f(in) */
       AG_DERIVATIVE = 1, /* out *= f'(Z), where `in` is f(Z); not softmax */
       AG_INVERSE = 2     /* out = Z with f(Z) = in, both clipped (Z to +-100); not relu, softmax */
};

enum {                 /* ag_host.random */
       AG_UNIFORM = 0, /* in [a, b) */
       AG_NORMAL = 1   /* mean a, standard deviation b */
};

typedef struct ag_host ag_host;

/* What the host does for one instance; valid until its `destroy` returns. Tensors
 * are f32 unless said otherwise, shapes are checked, and an output must not overlap
 * an input unless said otherwise. Strings are UTF-8, names printable
 * ASCII, and both are copied. */
struct ag_host {
    uint32_t struct_size;
    uint32_t version_minor; /* the host's AG_VERSION_MINOR */
    void* context;          /* the host's own */

    /* Gives the reason for the AG_ERROR that you are about to return. */
    void (*set_error)(const ag_host* host, const char* message);

    /* Shows the user one line, after the trainer's id. */
    void (*log)(const ag_host* host, const char* message);

    /* Adds a figure to this epoch's or pass's line of metrics.jsonl; the last one counts. */
    void (*metric)(const ag_host* host, const char* name, double value);

    /* Says how far (0 to 1) a long call is. AG_CANCELLED means that the user has stopped it. */
    ag_status (*progress)(const ag_host* host, double fraction);

    /* Points *out at the held tensor `name`, valid as long as `host`. The host saves
     * and restores it, so keep here all that must outlast a step. *is_new is 1 if it
     * was made just now, of zeros, and 0 if it was there: from an earlier call, a
     * checkpoint or a model. */
    ag_status (*state)(const ag_host* host, const char* name, ag_dtype dtype, uint64_t rows,
                       uint64_t cols, const ag_tensor** out, int32_t* is_new);

    /* Points *data at a held tensor's numbers, dense, until the host's current call to
     * you returns. Until then the numbers and the tensor stay in step with each other.
     * It may cost a copy, which a product's first operand, its result and a step's target
     * are spared when passed as they are. */
    ag_status (*map)(const ag_host* host, const ag_tensor* tensor, uint32_t access, void** data);

    /* Fills `out` from the stream keyed by the run's seed, the stage, `name`, the
     * current step or pass (`create` has a key of its own) and `draw`. The same key
     * gives the same numbers, so count `draw` up to get new ones within a step. A saved
     * model that only predicts has one fixed seed. */
    ag_status (*random)(const ag_host* host, const char* name, uint64_t draw, uint32_t distribution,
                        float a, float b, const ag_tensor* out);

    /* out = alpha op(a) op(b) + beta out, on all cores and in the run's precision. With
     * beta = 0, out is not read. A dense `out` may be f64, to add up many products. */
    ag_status (*multiply)(const ag_host* host, const ag_tensor* out, const ag_tensor* a,
                          const ag_tensor* b, uint32_t flags, float alpha, float beta);

    /* out = f(weights input + bias), in one pass. `bias` may be NULL. */
    ag_status (*forward)(const ag_host* host, const ag_tensor* out, const ag_tensor* weights,
                         const ag_tensor* bias, const ag_tensor* input, ag_activation f);

    /* Applies f, its derivative or its inverse. `out` may be `in`. */
    ag_status (*activate)(const ag_host* host, const ag_tensor* out, const ag_tensor* in,
                          ag_activation f, uint32_t operation);

    /* The model's loss at any last-layer Z (`scores`). *loss gets its sum over the samples
     * and `error` its gradient, both times `scale`. Either may be NULL. */
    ag_status (*loss)(const ag_host* host, const ag_tensor* scores, const ag_tensor* targets,
                      float scale, const ag_tensor* error, double* loss);

    /* One optimizer step on the held tensor `target`, whose one set of moments the host
     * keeps. The gradient is left right', never written out, or `left` itself if `right`
     * is NULL. A NULL `optimizer` is the stage's, which a solver and `create` lack. For
     * a layer's weights or bias, set_rate's multiplier applies under any optimizer. */
    ag_status (*descend)(const ag_host* host, const ag_tensor* target, const ag_tensor* left,
                         const ag_tensor* right, const ag_optimizer* optimizer);

    /* Descends a layer under the stage's optimizer: its weights by error input', its
     * bias by the sum of error's columns. Not for solvers, nor in `create`. */
    ag_status (*learn)(const ag_host* host, uint32_t layer, const ag_tensor* error,
                       const ag_tensor* input);

    /* Multiplies a layer's learning rate. 0 freezes it: no gradient and no decay.
     * Rates are not saved: `create` must set them again when a stage resumes. */
    ag_status (*set_rate)(const ag_host* host, uint32_t layer, double multiplier);

    /* Points *out at up to `count` training samples from number `first`, run forward as
     * far as `layer`'s input under the current weights. Valid until the next `read`, or
     * until the host's current call to you returns. For solvers. */
    ag_status (*read)(const ag_host* host, uint32_t layer, uint64_t first, uint64_t count,
                      const ag_batch** out);

    /* Calls `body` on the host's threads with ranges that together cover [0, count), of
     * at least `grain` items each where there are that many. `body` calls no service. */
    void (*parallel_for)(const ag_host* host, uint64_t count, uint64_t grain,
                         void (*body)(void* user, uint64_t begin, uint64_t end), void* user);
};

/* ---- What a plugin declares ---- */

typedef uint32_t ag_option_type;
enum { AG_OPTION_BOOL = 0, AG_OPTION_INT = 1, AG_OPTION_REAL = 2, AG_OPTION_TEXT = 3 };

/* An option's value. It is passed in arrays, so this one struct never grows. */
typedef struct ag_value {
    double number; /* of a bool (0 or 1), an int or a real */
    const char* text;
} ag_value;

enum { AG_HAS_MIN = 1, AG_HAS_MAX = 2, AG_EXCLUDES_MIN = 4, AG_EXCLUDES_MAX = 8 };

/* A key of a stage's `options`. The host parses it and checks its range. */
typedef struct ag_option {
    uint32_t struct_size;
    ag_option_type type;
    const char* name; /* lower-case letters, digits and _ */
    const char* help; /* one line */
    ag_value default_value;
    double min;
    double max;
    const char* const* choices; /* a text's values, ended by NULL; NULL allows any */
    uint32_t bounds;            /* AG_HAS_MIN and its kin */
} ag_option;

typedef uint32_t ag_level;
enum { AG_LEVEL_SIGNAL = 0, AG_LEVEL_STEP = 1, AG_LEVEL_SOLVER = 2 };

/* One learning rule. It and all that it points to live as long as the library. */
typedef struct ag_trainer {
    uint32_t struct_size;
    ag_level level;
    const char* id;      /* lower-case letters, digits, - and _ */
    const char* summary; /* one line */
    const ag_option* const* options;
    uint32_t option_count;

    /* Starts or resumes a stage. `network` stays valid as long as `host`; `options` has a
     * value for each declared option, in order. On AG_OK, *self is yours to free in
     * `destroy`. On failure free everything: `destroy` is not called. Required. */
    ag_status (*create)(const ag_host* host, const ag_network* network, const ag_value* options,
                        void** self);

    /* Frees `self`, calling no service. State is the host's and outlives it. Required. */
    void (*destroy)(void* self);

    /* Overwrites the dense `out` (the layer's outputs x samples) with the error at hidden
     * `layer`, before f'. Called last layer first, before any weight changes, and not
     * below the first layer that learns. Change no state here. Required at the signal level. */
    ag_status (*signal)(void* self, const ag_batch* batch, uint32_t layer, const ag_tensor* out);

    /* Learns from one batch, and overwrites the dense `scores` (outputs x samples) with the
     * last layer's Z from before the update, for the running loss and accuracy.
     * Required at the step level. */
    ag_status (*step)(void* self, const ag_batch* batch, const ag_tensor* scores);

    /* Makes pass number `pass` (from 0) over the data and sets the weights. *passes, 1 on
     * entry, is how many there are in all. A stage may resume at any pass.
     * Required at the solver level. */
    ag_status (*solve)(void* self, uint64_t pass, uint64_t* passes);

    /* From here on, all is optional. */

    /* Refuses, before any stage starts, what this rule cannot train: returns AG_ERROR with
     * what to change in `reason` (`capacity` bytes with the NUL). Tensors have only shapes. */
    ag_status (*check)(const ag_network* network, const ag_value* options, char* reason,
                       size_t capacity);

    /* The most bytes that an instance allocates for itself, on a network that `check` has
     * accepted and shown as it is there. The host refuses a run that would not fit. */
    double (*memory)(const ag_network* network, const ag_value* options);

    /* Called once a batch's update is done. Not for solvers. */
    ag_status (*after_step)(void* self, const ag_batch* batch);

    /* The optimizer that suits this rule, used where the pipeline names none. */
    const ag_optimizer* optimizer;

    /* The table of the optional ability `id`, or NULL. */
    const void* (*extension)(const char* id);
} ag_trainer;

/* The ability of a rule whose model is not the plain forward pass. The host evaluates and
 * predicts through it, and lets no other trainer follow it. Its state is part of the model,
 * so a later stage of the same trainer starts with it. */
#define AG_EXTENSION_PREDICT "altgrad.predict"

typedef struct ag_predictor {
    uint32_t struct_size;

    /* Overwrites `scores` with what stands for the last layer's Z. Both tensors are dense,
     * with a column for each sample. Change no state here. */
    ag_status (*predict)(void* self, const ag_tensor* inputs, const ag_tensor* scores);
} ag_predictor;

typedef struct ag_plugin {
    uint32_t struct_size;
    uint32_t version_major; /* AG_VERSION_MAJOR and AG_VERSION_MINOR, as compiled */
    uint32_t version_minor;
    uint32_t needs_minor; /* the oldest minor version of a host that will do */
    const char* version;  /* the plugin's own, recorded with its results */
    const ag_trainer* const* trainers;
    uint32_t trainer_count;
} ag_plugin;

/* The one symbol that a plugin exports. Each call returns the same static descriptor. */
AG_EXPORT const ag_plugin* ag_plugin_v1(void);

#ifdef __cplusplus
}
#endif
/* NOLINTEND(modernize-*,performance-enum-size,readability-identifier-naming) */

#endif
