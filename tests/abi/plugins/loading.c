/* A library with one trainer, which a macro makes old, new or broken. */
#include <altgrad/plugin.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#if defined(NEXT_MAJOR)
#define ag_plugin_v1 ag_plugin_v2
#elif defined(NO_ENTRY)
#define ag_plugin_v1 something_else
#elif defined(TALKATIVE)
int stray_counter = 1;
#endif

void defined_nowhere(void);

__attribute__((constructor)) static void start(void) {
#if defined(CRASHING_START)
    raise(SIGSEGV);
#elif defined(HANGING_START)
    pause();
#elif defined(EXITING_START)
    exit(0);
#endif
}

static ag_status create(const ag_host* host, const ag_network* network, const ag_value* options,
                        void** self) {
    (void)host, (void)network, (void)options;
#ifdef UNRESOLVED
    defined_nowhere();
#endif
    *self = NULL;
    return AG_OK;
}

static ag_status send_ones(void* self, const ag_batch* batch, uint32_t layer,
                           const ag_tensor* out) {
    (void)self, (void)batch, (void)layer;
    for (uint64_t index = 0; index < out->rows * out->cols; ++index) {
        ((float*)out->data)[index] = 1;
    }
    return AG_OK;
}

/* Whatever lies beyond a struct's stated size is rubbish, which no host may follow. */
static struct {
    ag_option option;
    ag_trainer trainer;
    char later_trainer_fields[24];
    ag_plugin plugin;
    char later_plugin_fields[24];
} all;

const ag_plugin* ag_plugin_v1(void) {
    static const ag_option* const options[] = {&all.option};
    static const ag_trainer* const trainers[] = {&all.trainer};
    ag_option option = {sizeof option, AG_OPTION_REAL, "gain", "A gain", {2, NULL}};
    ag_trainer trainer = {sizeof trainer, AG_LEVEL_SIGNAL, "ones", "Sends ones", options, 1, create,
                          free,           send_ones};
    ag_plugin plugin = {sizeof plugin, AG_VERSION_MAJOR, AG_VERSION_MINOR, 0, "3.2", trainers, 1};
#if defined(OLDER)
    option.struct_size = offsetof(ag_option, min);
    trainer.struct_size = offsetof(ag_trainer, step);
#elif defined(NEWER)
    trainer.struct_size += sizeof all.later_trainer_fields;
    plugin.struct_size += sizeof all.later_plugin_fields;
    plugin.version_minor += 7;
#elif defined(NEEDS_NEWER)
    plugin.version_minor = plugin.needs_minor = 99;
#elif defined(CRASHING_ENTRY)
    abort();
#elif defined(NULL_ENTRY)
    return NULL;
#endif
    memset(&all, 0xEE, sizeof all);
    memcpy(&all.option, &option, option.struct_size);
    memcpy(&all.trainer, &trainer,
           trainer.struct_size < sizeof trainer ? trainer.struct_size : sizeof trainer);
    all.plugin = plugin;
    return &all.plugin;
}
