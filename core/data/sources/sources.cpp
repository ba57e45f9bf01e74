#include "data/sources/sources.hpp"

#include <charconv>
#include <cstring>

#include "base/error.hpp"
#include "base/log.hpp"
#include "data/each.hpp"
#include "data/formats/array.hpp"
#include "data/sources/catalog.hpp"
#include "data/sources/folder.hpp"

namespace altgrad {
namespace {

using namespace std::literals;

// E. Alpaydin and C. Kaynak, "Optical Recognition of Handwritten Digits", UCI Machine Learning
// Repository, CC BY 4.0: the 1,797 images that scikit-learn ships. A line has 64 pixels and a
// digit.
constexpr std::string_view digits_csv_gz =
#include "digits.inc"
    ;

Records image_records(const std::shared_ptr<Storage>& storage, const void* pixels,
                      std::size_t width) {
    return {.owner = storage,
            .bytes = {static_cast<const std::uint8_t*>(pixels), width, storage->labels.size()},
            .labels = storage->labels};
}

void add_label(Storage& storage, char byte, std::size_t classes, const std::string& file) {
    const auto label = static_cast<unsigned char>(byte);
    if (label >= classes) {
        throw InputError("{} has the label {}, but this data set's run from 0 to {}", file, label,
                         classes - 1);
    }
    storage.labels.push_back(label);
}

// Every fifth image of each digit is for testing.
std::array<Records, 2> read_digits() {
    constexpr std::size_t pixels = 64;
    const Bytes file = gunzipped({"digits", digits_csv_gz});
    std::array<std::string, 2> images;
    const std::array parts{std::make_shared<Storage>(), std::make_shared<Storage>()};
    std::array<int, 10> seen{};
    const char* const end = file.view.data() + file.view.size();
    for (const char* at = file.view.data(); at < end;) {
        std::array<std::uint8_t, pixels + 1> line{};
        for (std::uint8_t& value : line) {
            at = std::from_chars(at, end, value).ptr + 1;
        }
        const std::size_t part = ++seen.at(line.back()) % 5 == 0 ? 1 : 0;
        images[part].append(line.begin(), line.end() - 1);
        parts[part]->labels.push_back(line.back());
    }
    const auto records = [&](std::size_t part) {
        const Bytes kept = Bytes::holding(file.name, std::move(images[part]));
        parts[part]->borrowed = kept.owner;
        return image_records(parts[part], kept.view.data(), pixels);
    };
    return {records(0), records(1)};
}

Records read_mnist_part(const SourceFolder& folder, const std::string& part) {
    const Array images = parse_idx(folder.read(part + "-images-idx3-ubyte"));
    const Array labels = parse_idx(folder.read(part + "-labels-idx1-ubyte"));
    if (!images.is_plain_bytes() || images.axes() < 2 || !labels.is_plain_bytes() ||
        labels.width() != 1) {
        throw InputError("{} and {} are not images and labels, in bytes", images.data().name,
                         labels.data().name);
    }
    if (images.count() != labels.count()) {
        throw InputError("{} has {} images, but {} has {} labels", images.data().name,
                         images.count(), labels.data().name, labels.count());
    }
    const auto storage = std::make_shared<Storage>();
    storage->borrowed = images.data().owner;
    for (const char label : labels.data().view) {
        add_label(*storage, label, 10, labels.data().name);
    }
    return image_records(storage, images.data().view.data(), images.width());
}

std::array<Records, 2> read_mnist(const SourceFolder& folder) {
    std::array<Records, 2> parts;
    each_in_parallel(parts.size(), [&](std::size_t part) {
        parts[part] = read_mnist_part(folder, part == 0 ? "train" : "t10k");
    });
    return parts;
}

std::array<Records, 2> read_cifar(const SourceFolder& folder, Source source, std::size_t classes) {
    std::vector<std::string> names = publication_of(source).remotes.front().members;
    // A shortened copy may lack the last batches of the training set, but has no gap.
    const std::size_t batches = names.size() - 1;
    while (names.size() > 2 && !folder.has(names[names.size() - 2])) {
        names.erase(names.end() - 2);
    }
    std::vector<Bytes> files(names.size());
    each_in_parallel(names.size(), [&](std::size_t at) { files[at] = folder.read(names[at]); });
    const std::span<const Bytes> train(files.data(), files.size() - 1);
    if (train.size() < batches) {
        note(fmt::format("only {} of {}'s {} training batches are there", train.size(),
                         name_of(source), batches));
    }
    return {parse_cifar(train, classes), parse_cifar({&files.back(), 1}, classes)};
}

}  // namespace

Records parse_cifar(std::span<const Bytes> files, std::size_t classes) {
    constexpr std::size_t pixels = cifar_pixels;
    const std::size_t record = (classes == 100 ? 2 : 1) + pixels;
    const auto storage = std::make_shared<Storage>();
    std::vector<const char*> images;
    for (const Bytes& file : files) {
        if (file.view.empty() || file.view.size() % record != 0) {
            throw InputError("{} is truncated or damaged: it has {} bytes, and a record has {}",
                             file.name, file.view.size(), record);
        }
        for (std::size_t at = record - pixels; at < file.view.size(); at += record) {
            add_label(*storage, file.view[at - 1], classes, file.name);
            images.push_back(&file.view[at]);
        }
    }
    storage->pixels = Buffer(images.size() * pixels);
    std::byte* const joined = storage->pixels.bytes().data();
    parallel_for(images.size(), 1024, [&](std::size_t begin, std::size_t end) {
        for (std::size_t image = begin; image < end; ++image) {
            std::memcpy(joined + (image * pixels), images[image], pixels);
        }
    });
    return image_records(storage, joined, pixels);
}

std::array<Decoded, 2> read_source(Source source, const fs::path& dir) {
    const bool is_cifar = source == Source::cifar10 || source == Source::cifar100;
    const std::size_t classes = source == Source::cifar100 ? 100 : 10;
    std::array<Records, 2> parts;
    if (source == Source::digits) {
        parts = read_digits();
    } else {
        const SourceFolder folder(source, dir.empty() ? cached_folder(source) : dir);
        parts = is_cifar ? read_cifar(folder, source, classes) : read_mnist(folder);
    }
    Decoded train{.name = std::string(name_of(source)), .records = parts[0]};
    train.planes = is_cifar ? 3 : 1;
    for (std::size_t label = 0; label < classes; ++label) {
        train.outputs.push_back(std::to_string(label));
    }
    Decoded test = train;
    test.name += "'s test set";
    test.records = parts[1];
    return {train, test};
}

}  // namespace altgrad
