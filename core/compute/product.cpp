// Chooses who computes a product, and which thread takes which part of it.
#include "compute/product.hpp"

#include <algorithm>
#include <cmath>

#include "compute/engines.hpp"
#include "compute/kernels.hpp"
#include "compute/parallel.hpp"

namespace altgrad {
namespace {

// Work is counted in steps of one 16 x 16 block by one term of its sums: about 16 cycles.
constexpr std::size_t finishing_steps = 8;
constexpr std::size_t steps_worth_a_thread = 192;

struct Grid {
    std::size_t down = 1;
    std::size_t across = 1;
};

// What the threads divide among them: the result's rows, its columns, or the terms of its sums.
enum class Division { any, rows, cols, terms };

// Each weight should stay in one core's cache through the forward pass, the backward pass and the
// update, so all three divide a weight matrix along the same side, chosen from its shape alone.
// That is its outputs, unless they are few: the inputs then stay with the cores that made them.
Division choose_division(const Product& product, std::size_t parts) {
    const auto by_inputs = [](const auto& weights) {
        return weights.rows <= 512 && weights.rows * thread_count() <= weights.cols;
    };
    if (const auto* update = std::get_if<Update>(&product.outcome)) {
        return by_inputs(update->values) ? Division::cols : Division::rows;
    }
    const ConstPanels& weights = product.a.source;
    if (!weights.is_packed || product.b.transposed) {
        return Division::any;
    }
    // Many samples through few units: the weights are less to move than the activations.
    if (product.b.cols() >= std::max<std::size_t>(256, 2 * product.a.rows())) {
        return Division::cols;
    }
    if (!product.a.transposed) {
        return by_inputs(weights) ? Division::terms : Division::rows;
    }
    // Going back, partial sums are less to move than the weights only for a narrow batch.
    const bool is_narrow = 4 * parts * product.b.cols() <= weights.rows;
    return !by_inputs(weights) && is_narrow ? Division::terms : Division::rows;
}

// The grid whose busiest thread has the least to do, the wanted division winning where it is nearly
// as even. Otherwise squarish parts are best, since a thread packs all that it needs.
Grid choose_grid(std::size_t panels, std::size_t strips, std::size_t parts, Division wanted) {
    Grid best;
    std::size_t least = SIZE_MAX;
    for (std::size_t down = std::min(parts, panels); down >= 1; --down) {
        const std::size_t across = std::min(parts / down, strips);
        const std::size_t rows = ceil_div(panels, down);
        const std::size_t cols = ceil_div(strips, across);
        const bool is_wanted = (wanted == Division::rows ? across : down) == 1;
        const std::size_t penalty = wanted == Division::any ? rows + cols
                                    : is_wanted             ? 0
                                                            : rows * cols;
        if (const std::size_t cost = (4 * rows * cols) + penalty; cost < least) {
            least = cost;
            best = {down, across};
        }
    }
    return best;
}

// Where the part numbered `part` of `parts` starts, among `count` rows or columns.
std::size_t border(std::size_t count, std::size_t part, std::size_t parts, bool of_triangle) {
    const std::size_t panels = ceil_div(count, panel_rows);
    const double share = std::sqrt(static_cast<double>(part) / static_cast<double>(parts));
    const std::size_t panel =
        of_triangle ? std::lround(static_cast<double>(panels) * share) : panels * part / parts;
    return std::min(panel * panel_rows, count);
}

// `first` is a multiple of panel_rows.
Operand columns_of(Operand operand, std::size_t first, std::size_t count) {
    ConstPanels& source = operand.source;
    source.data = operand.transposed ? source.at(first, 0) : source.at(0, first);
    (operand.transposed ? source.rows : source.cols) = count;
    return operand;
}

// Each thread sums some of the terms for the whole result, and these sums are then added up.
void multiply_by_terms(const Product& product, std::size_t parts) {
    thread_local Buffer memory;
    const Region whole{0, 0, product.a.rows(), product.b.cols()};
    const View partial = memory.shaped(whole.rows, whole.cols * parts);
    run_parts(parts, [&](std::size_t part) {
        const std::size_t first = border(product.a.cols(), part, parts, false);
        const std::size_t count = border(product.a.cols(), part + 1, parts, false) - first;
        const View sums = partial.columns(part * whole.cols, whole.cols);
        multiply_by_tiles({columns_of(product.a, first, count),
                           columns_of(product.b.t(), first, count).t(), Store{Panels::dense(sums)}},
                          whole);
    });
    finish(product.outcome, whole, partial);
}

void multiply_on_threads(const Product& product) {
    const std::size_t rows = product.a.rows();
    const std::size_t cols = product.b.cols();
    const std::size_t panels = ceil_div(rows, panel_rows);
    const std::size_t strips = ceil_div(cols, panel_rows);
    const std::size_t steps = panels * strips * (product.a.cols() + finishing_steps);
    const std::size_t parts =
        std::clamp<std::size_t>(steps / steps_worth_a_thread, 1, thread_count());
    const Division division = parts > 1 ? choose_division(product, parts) : Division::any;
    if (division == Division::terms) {
        multiply_by_terms(product, std::min(parts, ceil_div(product.a.cols(), panel_rows)));
        return;
    }
    const Grid grid = product.lower ? Grid{parts, 1} : choose_grid(panels, strips, parts, division);
    run_parts(grid.down * grid.across, [&](std::size_t part) {
        const std::size_t down = part / grid.across;
        const std::size_t across = part % grid.across;
        Region region{border(rows, down, grid.down, product.lower),
                      border(cols, across, grid.across, false)};
        region.rows = border(rows, down + 1, grid.down, product.lower) - region.row;
        region.cols = border(cols, across + 1, grid.across, false) - region.col;
        multiply_by_tiles(product, region);
    });
}

// The tiles are faster than oneDNN in f32, but have no code for AMX. Its speed repays the library's
// extra passes over the operands once each of their numbers is used often enough.
bool suits_library(const Product& product) {
    return precision_in_use() == Precision::bf16 && has_amx() &&
           std::min({product.a.rows(), product.a.cols(), product.b.cols()}) >= 64;
}

}  // namespace

void multiply(const Product& product) {
    const Engine engine = engine_in_use();
    if (engine == Engine::library || (engine == Engine::automatic && suits_library(product))) {
        multiply_by_library(product);
    } else {
        multiply_on_threads(product);
    }
}

}  // namespace altgrad
