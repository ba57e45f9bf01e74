#include "compute/random.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "compute/elementwise.hpp"
#include "compute/panels.hpp"
#include "compute/parallel.hpp"

namespace altgrad {
namespace {

// SplitMix64 (Steele, Lea and Flood, 2014), whose n-th output can be computed directly.
constexpr std::uint64_t golden_gamma = 0x9e3779b97f4a7c15;

std::uint64_t mix(std::uint64_t bits) {
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
    return bits ^ (bits >> 31);
}

constexpr std::size_t block_size = 256;
using Block = std::array<float, block_size>;

// Fills `out` a block at a time. `shape` turns a block of numbers in [0, 1) into the wanted ones.
template <class Bits, class Shape>
void fill(View out, const Bits& bits, const Shape& shape) {
    parallel_for(ceil_div(out.size(), block_size), grain_for(2 * block_size),
                 [&](std::size_t begin, std::size_t end) {
                     std::array<std::uint32_t, block_size> words;
                     Block block;
                     for (std::size_t first = begin * block_size; first < end * block_size;
                          first += block_size) {
                         for (std::size_t index = 0; index < block_size; index += 2) {
                             const std::uint64_t pair = bits((first + index) / 2);
                             words[index] = static_cast<std::uint32_t>(pair);
                             words[index + 1] = static_cast<std::uint32_t>(pair >> 32);
                         }
                         std::ranges::transform(words, block.begin(), [](std::uint32_t word) {
                             return static_cast<float>(static_cast<std::int32_t>(word >> 8)) *
                                    0x1p-24F;
                         });
                         shape(block);
                         std::copy_n(block.begin(), std::min(block_size, out.size() - first),
                                     out.data + first);
                     }
                 });
}

}  // namespace

Stream::Stream(std::uint64_t seed) : key_(mix(seed + golden_gamma)) {}

Stream Stream::keyed(std::uint64_t number) const {
    return Stream(mix(key_) ^ mix(~number));
}

Stream Stream::keyed(std::string_view name) const {
    Stream stream = keyed(~std::uint64_t{name.size()});
    for (const char letter : name) {
        stream = stream.keyed(static_cast<unsigned char>(letter));
    }
    return stream;
}

std::uint64_t Stream::bits(std::uint64_t position) const {
    return mix(key_ + ((position + 1) * golden_gamma));
}

void Stream::uniform(View out, float low, float high) const {
    const float highest = std::nextafter(high, low);  // rounding could reach `high` itself
    fill(
        out, [this](std::uint64_t at) { return bits(at); },
        [=](Block& block) {
            for (float& value : block) {
                value = std::min(low + (value * (high - low)), highest);
            }
        });
}

void Stream::normal(View out, float mean, float deviation) const {
    fill(
        out, [this](std::uint64_t at) { return bits(at); },
        [=](Block& block) {
            box_muller(std::span(block).first(block_size / 2),
                       std::span(block).last(block_size / 2));
            for (float& value : block) {
                value = mean + (value * deviation);
            }
        });
}

void Stream::dropout_mask(View out, float share) const {
    const float kept = 1 / (1 - share);
    fill(
        out, [this](std::uint64_t at) { return bits(at); },
        [=](Block& block) {
            for (float& value : block) {
                value = value < share ? 0 : kept;
            }
        });
}

// Not std::shuffle, whose order differs from one standard library to the next.
void Stream::shuffle(std::span<std::uint32_t> items) const {
    for (std::size_t count = items.size(); count > 1; --count) {
        std::swap(items[count - 1], items[bits(count) % count]);
    }
}

}  // namespace altgrad
