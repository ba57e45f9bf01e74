// What the host does for one instance of a trainer. plugin.h has each service's contract.
#pragma once

#include <altgrad/plugin.h>

#include <atomic>
#include <deque>
#include <optional>
#include <string>
#include <vector>

#include "plugin/descriptions.hpp"
#include "plugin/instance.hpp"
#include "plugin/storage.hpp"

namespace altgrad {

class Services {
public:
    Services(std::string trainer, TrainingState& state, Problem problem, Stream stream,
             Listener listener);
    Services(const Services&) = delete;

    // For the host.
    const ag_host* table() const { return &table_; }
    const ag_network* network() const { return network_.get(); }
    const ag_batch* describe(const Batch& batch);
    void use_optimizer(const OptimizerSettings& optimizer);
    void mark_created() { is_created_ = true; }
    bool is_frozen(std::size_t layer) const { return rates_[layer] == 0; }
    void learn_layer(std::size_t layer, ConstView error, ConstView input);

    struct Trouble {
        std::optional<std::string> reason;  // the first failure's, which caused any others
        bool was_cancelled = false;
    };

    // Ends the mappings of the call that has just returned, and says what went wrong in it.
    Trouble end_call();

    // False inside parallel_for, which then fails. Safe on any thread.
    bool admit(const char* service);

    // For the plugin, through the table. They throw where the table's return a status.
    void set_error(const char* message);
    void log(const char* message) const;
    void metric(const char* name, double value) const;
    void progress(double fraction);
    void state(const char* name, ag_dtype dtype, std::uint64_t rows, std::uint64_t cols,
               const ag_tensor** out, std::int32_t* is_new);
    void map(const ag_tensor* tensor, std::uint32_t access, void** data);
    void random(const char* name, std::uint64_t draw, std::uint32_t distribution, float a, float b,
                const ag_tensor* out) const;
    void loss(const ag_tensor* scores, const ag_tensor* targets, float scale,
              const ag_tensor* error, double* value);
    void descend(const ag_tensor* target, const ag_tensor* left, const ag_tensor* right,
                 const ag_optimizer* optimizer);
    void learn(std::uint32_t layer, const ag_tensor* error, const ag_tensor* input);
    void set_rate(std::uint32_t layer, double multiplier);
    void read(std::uint32_t layer, std::uint64_t first, std::uint64_t count, const ag_batch** out);
    void parallel_for(std::uint64_t count, std::uint64_t grain,
                      void (*body)(void*, std::uint64_t, std::uint64_t), void* user);

private:
    ag_storage& hold(std::string name, Matrix& values, std::optional<std::size_t> layer);
    void require_layer(std::size_t layer) const;
    const OptimizerSettings& stage_optimizer() const;
    void descend_held(ag_storage& target, OptimizerSettings optimizer, ConstView left,
                      ConstView right);

    std::string trainer_;
    TrainingState& state_;
    Problem problem_;
    Stream stream_;
    Listener listener_;
    ag_host table_;
    NetworkDescription network_;
    BatchDescription batch_;
    BatchDescription chunk_;
    std::deque<ag_storage> held_;  // a deque, so that handles stay valid
    std::vector<double> rates_;
    std::optional<OptimizerSettings> optimizer_;
    ag_optimizer described_optimizer_{};
    Buffer scratch_;
    Trouble trouble_;
    bool is_created_ = false;
    bool is_in_loop_ = false;
    std::atomic<const char*> called_in_loop_ = nullptr;
};

// The table whose entries call `services`.
ag_host make_table(Services& services);

}  // namespace altgrad
