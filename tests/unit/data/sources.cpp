// The data sets that are known by name.
#include <cstdlib>
#include <random>

#include "data/formats/bytes.hpp"
#include "fixtures.hpp"

namespace altgrad::testing {
namespace {

using namespace std::literals;
using Classes = std::vector<std::string>;

const Files tiny_mnist{{"train-images-idx3-ubyte", idx({3, 1, 2}, "\0\xff\x33\0\xff\xff"sv)},
                       {"train-labels-idx1-ubyte", idx({3}, "\7\0\x09"sv)},
                       {"t10k-images-idx3-ubyte", idx({1, 1, 2}, "\x66\0"sv)},
                       {"t10k-labels-idx1-ubyte", idx({1}, "\4")}};

void write_all(const Scratch& scratch, const Files& files, const fs::path& below = {}) {
    for (const auto& [name, content] : files) {
        scratch.write(below / name, content);
    }
}

Dataset load(Source source, const fs::path& dir, const Schema* inherited = nullptr) {
    return load_dataset({.source = source, .dir = dir, .scale = Scale::none}, inherited);
}

std::string cifar_record(std::string_view labels, char pixel) {
    return std::string(labels) + std::string(3072, pixel);
}

}  // namespace

TEST_CASE("the digits are split 80/20 within each class, whatever the seed") {
    const Dataset data = load_dataset({.source = Source::digits});
    CHECK(data.train.size() + data.test.size() == 1797);
    const Classes test = classes_of(data.test);
    const std::array counts{178, 182, 177, 183, 181, 182, 181, 179, 174, 180};  // scikit-learn's
    for (std::size_t digit = 0; digit < counts.size(); ++digit) {
        CHECK(std::ranges::count(test, std::to_string(digit)) == counts[digit] / 5);
    }
    std::vector<float> first = inputs_of(data.train).front();
    first.resize(5);
    CHECK(first == std::vector<float>{-1, -1, -3 / 8.0F, 5 / 8.0F, 1 / 8.0F});  // 0 0 5 13 9
    CHECK(load_dataset({.source = Source::digits, .split_seed = 9}).checksum == data.checksum);
}

TEST_CASE("MNIST's files are found under their usual names, gzipped or not") {
    const Scratch scratch;
    write_all(scratch, tiny_mnist, "plain");
    const Dataset plain = load(Source::mnist, scratch.folder / "plain");
    CHECK(inputs_of(plain.train) == Grid{{0, 255}, {51, 0}, {255, 255}});
    CHECK(classes_of(plain.train) == Classes{"7", "0", "9"});
    CHECK(inputs_of(plain.test) == Grid{{102, 0}});

    for (auto [name, content] : tiny_mnist) {
        scratch.write("torch/MNIST/raw/" + name + ".gz", gzip(content));
        scratch.write("both/fashion-mnist/" + name, content);
        scratch.write("both/" + name, "another data set's");
        scratch.write("dots/" + name.replace(name.find("-idx"), 1, "."), content);
    }
    CHECK(load(Source::mnist, scratch.folder / "torch").checksum == plain.checksum);
    CHECK(load(Source::mnist, scratch.folder / "dots").checksum == plain.checksum);
    CHECK(load(Source::fashion_mnist, scratch.folder / "both").checksum == plain.checksum);

    scratch.write("plain/t10k-labels-idx1-ubyte", idx({1}, "\5"));
    CHECK(load(Source::mnist, scratch.folder / "plain").checksum != plain.checksum);
}

TEST_CASE("a damaged MNIST file is refused by name") {
    const Scratch scratch;
    const auto check = [&](std::size_t file, const std::string& content, const char* cause) {
        write_all(scratch, tiny_mnist);
        scratch.write(tiny_mnist[file].first, content);
        CHECK_THROWS_WITH(load(Source::mnist, scratch.folder),
                          ContainsSubstring(tiny_mnist[file].first) && ContainsSubstring(cause));
    };
    const std::string& images = tiny_mnist[0].second;
    check(0, "", "is empty");
    check(0, "<html>", "not an IDX file");
    check(0, images.substr(0, 9), "ends inside its header");
    check(0, images.substr(0, 20), "3 x 1 x 2 values need 6 bytes, and it has 4");
    check(0, gzip(images).substr(0, 20), "can't be unzipped");
    check(0, idx({1U << 31, 1U << 31, 4}, ""), "truncated");  // 0 in 64 bits
    check(0, idx({0, 1, 2}, ""), "no samples");
    check(1, idx({2}, "\1\1"), "has 2 labels");
    check(3, idx({1}, "\x0a"), "the label 10");

    fs::remove(scratch.folder / tiny_mnist[3].first);
    CHECK_THROWS_WITH(load(Source::mnist, scratch.folder), ContainsSubstring("no t10k-labels"));
    CHECK_THROWS_WITH(load(Source::mnist, scratch.folder / "x"), ContainsSubstring("No such file"));
}

TEST_CASE("gzip files of any ratio and number of members are read whole") {
    std::mt19937 random(1);
    for (int trial = 0; trial < 20; ++trial) {
        std::string plain;
        std::string zipped;
        for (int member = 0; member <= trial % 3; ++member) {
            std::string part(random() % 50000, 'a');
            std::generate_n(part.begin(), part.size() >> trial, std::ref(random));
            plain += part;
            zipped += gzip(part);
        }
        CHECK((gunzipped({"file", zipped}).view == plain));
    }
}

TEST_CASE("CIFAR is read from its batches or its archive") {
    Scratch scratch;
    const Files ten{{"cifar-10-batches-bin/data_batch_1.bin", cifar_record("\3", 1)},
                    {"cifar-10-batches-bin/data_batch_2.bin", cifar_record("\5", 2)},
                    {"cifar-10-batches-bin/test_batch.bin", cifar_record("\1", 3)}};
    write_all(scratch, ten);
    const Dataset data = load(Source::cifar10, scratch.folder);
    CHECK(classes_of(data.train) == Classes{"3", "5"});
    CHECK((inputs_of(data.train)[1] == std::vector<float>(3072, 2)));
    CHECK_THAT(scratch.notes, ContainsSubstring("only 2 of cifar10's 5"));

    scratch.write("packed/cifar-10-binary.tar.gz", gzip(tar(ten)));
    CHECK(load(Source::cifar10, scratch.folder / "packed").checksum == data.checksum);

    scratch.write("cifar-10-batches-bin/data_batch_4.bin", ten[0].second);
    CHECK_THROWS_WITH(load(Source::cifar10, scratch.folder), ContainsSubstring("no data_batch_3"));

    write_all(scratch, {{"train.bin", cifar_record("\2\x63", 1)}, {"test.bin", "\1\1\1"}});
    CHECK_THROWS_WITH(load(Source::cifar100, scratch.folder),
                      ContainsSubstring("test.bin is truncated"));
    scratch.write("test.bin", cifar_record("\1\1", 1));
    CHECK(classes_of(load(Source::cifar100, scratch.folder).train) == Classes{"99"});
}

TEST_CASE("a saved model's scaling and class order are taken over, where they fit") {
    const Scratch scratch;
    write_all(scratch, tiny_mnist);
    Schema model{.input_scaling = {{1, 0}, {2, 1}}, .outputs = {"9", "4", "cat", "0", "7"}};
    const Dataset data = load(Source::mnist, scratch.folder, &model);
    CHECK(data.schema() == model);
    CHECK(inputs_of(data.test) == Grid{{202, 0}});
    CHECK(classes_of(data.train) == Classes{"7", "0", "9"});

    CHECK_THROWS_WITH(load(Source::digits, {}, &model),
                      "digits has 64 inputs, but the model takes 2");
    model.outputs.pop_back();
    CHECK_THROWS_WITH(load(Source::mnist, scratch.folder, &model),
                      ContainsSubstring("class \"7\""));
}

TEST_CASE("real MNIST has its published sizes and statistics") {
    const char* dir = std::getenv("ALTGRAD_TEST_MNIST");
    if (dir == nullptr) {
        SKIP("set ALTGRAD_TEST_MNIST to a folder with the MNIST files");
    }
    const Dataset data =
        load_dataset({.source = Source::mnist, .dir = dir, .scale = Scale::standard});
    CHECK(data.train.size() == 60000);
    CHECK(data.test.size() == 10000);
    CHECK(std::lround(data.schema().input_scaling.offset[0] / 255 * 1e4) == 1307);
    CHECK(std::lround(1 / data.schema().input_scaling.factor[783] / 255 * 1e4) == 3081);
}

TEST_CASE("real CIFAR-10 starts with its known labels and pixel") {
    const char* dir = std::getenv("ALTGRAD_TEST_CIFAR10");
    if (dir == nullptr) {
        SKIP("set ALTGRAD_TEST_CIFAR10 to a folder with the first CIFAR-10 records");
    }
    const Scratch scratch;
    const Records records = load(Source::cifar10, dir).train.records();
    CHECK(std::ranges::equal(records.labels.first(10), std::array{6, 9, 9, 4, 1, 1, 2, 7, 8, 3}));
    CHECK(std::array<int, 3>{records.bytes(0, 0), records.bytes(1024, 0), records.bytes(2048, 0)} ==
          std::array{59, 62, 63});
}

}  // namespace altgrad::testing
