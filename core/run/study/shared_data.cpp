#include "run/study/shared_data.hpp"

#include <sys/mman.h>
#include <sys/stat.h>

#include <array>
#include <cerrno>
#include <cstring>
#include <nlohmann/json.hpp>

#include "base/checksum.hpp"
#include "base/error.hpp"
#include "base/memory.hpp"
#include "run/study/process.hpp"

namespace altgrad {
namespace {

constexpr std::size_t alignment = 64;

// A matrix in the file.
struct Extent {
    std::size_t position = 0;
    std::size_t rows = 0;
    std::size_t cols = 0;
};

struct SamplesIndex {
    Extent bytes, floats, labels, targets, rows;
};

struct DatasetIndex {
    std::array<SamplesIndex, 3> sets;
    Extent schema;  // MessagePack, which keeps floats' and names' bytes as they are
    Extent checksum;
};

template <class T>
BasicView<const T> column_of(const T* data, std::size_t count) {
    return {data, count, 1};
}

class Mapping {
public:
    explicit Mapping(int descriptor) {
        struct stat status{};
        ::fstat(descriptor, &status);
        size_ = status.st_size;
        start_ = ::mmap(nullptr, size_, PROT_READ, MAP_SHARED, descriptor, 0);
        if (start_ == MAP_FAILED) {
            throw RunError("can't map the study's data: {}", std::strerror(errno));
        }
    }
    Mapping(const Mapping&) = delete;
    Mapping& operator=(const Mapping&) = delete;
    ~Mapping() { ::munmap(start_, size_); }

    template <class T>
    BasicView<const T> view(Extent extent) const {
        if (extent.rows * extent.cols == 0) {
            return {nullptr, extent.rows, extent.cols};
        }
        return {reinterpret_cast<const T*>(static_cast<const char*>(start_) + extent.position),
                extent.rows, extent.cols};
    }

private:
    void* start_ = nullptr;
    std::size_t size_ = 0;
};

}  // namespace

SharedData::SharedData() : file_(memory_file()) {}

std::size_t SharedData::store(std::string_view bytes) {
    const auto [stored, is_new] = positions_.try_emplace(checksum(bytes), size_);
    if (is_new) {
        require_memory(static_cast<double>(bytes.size()), "the workers' copy of the data",
                       "use less data");
        const std::string padding((alignment - (bytes.size() % alignment)) % alignment, '\0');
        write_all(file_, bytes, "the study's data");
        write_all(file_, padding, "the study's data");
        size_ += bytes.size() + padding.size();
    }
    return stored->second;
}

std::size_t SharedData::share(const DataSettings& settings, const Schema* inherited) {
    const auto schema = inherited != nullptr ? std::optional(*inherited) : std::nullopt;
    for (const Entry& entry : entries_) {
        if (entry.settings == settings && entry.inherited == schema) {
            return entry.position;
        }
    }
    const auto put = [this]<class T>(BasicView<const T> view) -> Extent {
        return {store({reinterpret_cast<const char*>(view.data), view.size() * sizeof(T)}),
                view.rows, view.cols};
    };
    const auto put_samples = [&](const Samples& samples) -> SamplesIndex {
        const Records& records = samples.records();
        return {put(records.bytes), put(records.floats),
                put(column_of(records.labels.data(), records.labels.size())), put(records.targets),
                put(column_of(samples.rows().data(), samples.size()))};
    };
    const Dataset data = load_dataset(settings, inherited);
    const auto packed = nlohmann::json::to_msgpack(schema_to_json(data.schema()));
    const DatasetIndex index{
        {put_samples(data.train), put_samples(data.validation), put_samples(data.test)},
        put(column_of(packed.data(), packed.size())),
        put(column_of(data.checksum.data(), data.checksum.size()))};
    return entries_.emplace_back(Entry{settings, schema, put(column_of(&index, 1)).position})
        .position;
}

Dataset map_dataset(int descriptor, std::size_t position) {
    const auto file = std::make_shared<const Mapping>(descriptor);
    const DatasetIndex& index = *file->view<DatasetIndex>({position, 1, 1}).data;
    const auto packed = file->view<std::uint8_t>(index.schema);
    const auto schema = std::make_shared<const Schema>(
        schema_from_json(nlohmann::json::from_msgpack(packed.begin(), packed.end())));
    const auto samples = [&](const SamplesIndex& set) -> Samples {
        const auto rows = file->view<std::uint32_t>(set.rows);
        return {{file, file->view<std::uint8_t>(set.bytes), file->view<float>(set.floats),
                 file->view<std::int32_t>(set.labels).column(0), file->view<float>(set.targets)},
                {rows.begin(), rows.end()},
                schema};
    };
    const auto sum = file->view<char>(index.checksum);
    return {samples(index.sets[0]),
            samples(index.sets[1]),
            samples(index.sets[2]),
            {sum.begin(), sum.end()}};
}

}  // namespace altgrad
