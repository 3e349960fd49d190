#include "gram/feature_matrix.hpp"

#include <cmath>

#include "core/threads.hpp"
#include "gram/tile_operator.hpp"
#include "kernels/explicit_map.hpp"

namespace gramtile {
namespace {

/// One base kernel, or one number, as a range of the columns of X.
struct Term {
  const Features* features;    ///< Null for a number.
  std::vector<double> scales;  ///< For each of this rank's samples.
  Index first_column;
  /// For a sum of minima, where each feature's columns start: a count of c is a 1 in the first c.
  std::vector<Index> units;
};

class TermList {
 public:
  TermList(const Communicator& comm, const FeatureSpace& space) : comm_(comm), space_(space) {
    add(space.kernel(), std::vector<double>(space.training().diagonal.size(), 1));
  }

  [[nodiscard]] Index width() const { return width_; }

  template <class Visit>
  void for_each_entry(Index sample, const Visit& visit) const {
    for (const Term& term : terms_) {
      const double scale = term.scales[sample];
      if (term.features == nullptr) {
        visit(term.first_column, scale);
        continue;
      }
      for (const auto& [feature, count] : term.features->rows[sample]) {
        if (term.units.empty()) visit(term.first_column + feature, scale * count);
        for (Index unit = 0; !term.units.empty() && unit < static_cast<Index>(count); ++unit)
          visit(term.first_column + term.units[feature] + unit, scale);
      }
    }
  }

 private:
  void add(const Kernel& kernel, std::vector<double> scales) {
    const auto scale_by = [&](const Kernel& part, double power) {
      std::ranges::transform(
          scales, kernel_diagonal(part, space_.training().features), scales.begin(),
          [&](double scale, double self) { return self > 0 ? scale * std::pow(self, power) : 0; });
    };
    const auto* const combination = std::get_if<Kernel::Combination>(&kernel.definition);
    if (!uses_samples(kernel)) {
      scale_by(kernel, 0.5);
      terms_.push_back({nullptr, std::move(scales), width_++});
    } else if (const auto* counting = std::get_if<Kernel::Counting>(&kernel.definition)) {
      add_base(kernel.text, *counting, std::move(scales));
    } else if (combination == nullptr) {
      scale_by(kernel.operands[0], -0.5);
      add(kernel.operands[0], std::move(scales));
    } else if (*combination == Kernel::Combination::sum) {
      for (const Kernel& operand : kernel.operands) add(operand, scales);
    } else {
      for (const Kernel& operand : kernel.operands) {
        if (!uses_samples(operand)) scale_by(operand, 0.5);
      }
      add(*std::ranges::find_if(kernel.operands, uses_samples), std::move(scales));
    }
  }

  void add_base(const std::string& name, const Kernel::Counting& kernel,
                std::vector<double> scales) {
    for (double& scale : scales) scale /= std::sqrt(kernel.divisor);
    Term& term =
        terms_.emplace_back(Term{&space_.training().features.at(name), std::move(scales), width_});
    if (kernel.overlap == Overlap::minimum) {
      std::vector<Index> largest(space_.feature_count(name));
      for (const auto& [feature, count] : term.features->rows.values)
        largest[feature] = std::max(largest[feature], static_cast<Index>(count));
      comm_.reduce(Reduction::max, largest);
      term.units = offsets_of(largest);
    }
    width_ += term.units.empty() ? space_.feature_count(name) : term.units.back();
  }

  const Communicator& comm_;
  const FeatureSpace& space_;
  std::vector<Term> terms_;
  Index width_ = 0;
};

/// This rank's entries of X, and the columns of X at most.
std::pair<double, double> sparse_size(const FeatureSpace& space, const Kernel& kernel) {
  std::pair<double, double> size;
  if (const auto* counting = std::get_if<Kernel::Counting>(&kernel.definition)) {
    const Features& features = space.training().features.at(kernel.text);
    size = {counting->overlap == Overlap::minimum
                ? std::reduce(features.diagonal.begin(), features.diagonal.end())
                : static_cast<double>(features.rows.values.size()),
            space.feature_count(kernel.text)};
  }
  for (const Kernel& operand : kernel.operands) {
    const auto [entries, columns] = sparse_size(space, operand);
    size = {size.first + entries, size.second + columns};
  }
  return size;
}

}  // namespace

bool has_sparse_form(const Communicator& comm, const FeatureSpace& space) {
  if (!has_explicit_map(space.kernel())) return false;
  const double entries = comm.sum(sparse_size(space, space.kernel()).first);
  return 4 * entries < std::pow(space.training().size(), 2);
}

std::pair<double, double> feature_matrix_bytes(const Communicator& comm,
                                               const FeatureSpace& space) {
  const auto [entries, columns] = sparse_size(space, space.kernel());
  // At most half of the entries can start a column that another sample shares.
  const double shared = std::min(columns, comm.sum(entries) / 2);
  return {12 * entries + 32 * columns, sizeof(double) * shared * (thread_count() + 0.5)};
}

FeatureMatrix feature_matrix(Job& job, const FeatureSpace& space, std::span<const Index> samples) {
  const auto phase = job.phase(Phase::features);
  const Communicator& comm = job.comm();
  const TermList terms(comm, space);
  const std::span<const Index> mine = slice(samples, own_part(space, samples));
  const Index first_sample = space.training().partition.mine().begin;

  Table totals(terms.width(), 2);  // how many samples have a column, and its sum of squares
  Index entries = 0;
  for (const Index sample : mine) {
    terms.for_each_entry(sample - first_sample, [&](Index column, double value) {
      totals(column, 0) += 1;
      totals(column, 1) += value * value;
      ++entries;
    });
  }
  comm.reduce(Reduction::sum, totals.values());
  std::vector<std::pair<double, Index>> order;
  for (Index column = 0; column < terms.width(); ++column) {
    if (totals(column, 0) > 1) order.emplace_back(-totals(column, 1), column);
  }
  std::ranges::sort(order);
  std::vector<std::int32_t> places(terms.width(), -1);
  for (std::size_t k = 0; k < order.size(); ++k) places[order[k].second] = narrow<std::int32_t>(k);

  FeatureMatrix matrix{{.width = std::ssize(order)}};
  matrix.shared.columns.values.reserve(entries);
  matrix.shared.values.reserve(entries);
  for (const Index sample : mine) {
    double& own = matrix.diagonal.emplace_back(0);
    terms.for_each_entry(sample - first_sample, [&](Index column, double value) {
      if (places[column] >= 0) return matrix.shared.add(places[column], value);
      own += value * value;
    });
    matrix.shared.columns.end_row();
  }
  return matrix;
}

Operator feature_operator(const Communicator& comm, FeatureMatrix matrix) {
  return [comm, x = std::make_shared<FeatureMatrix>(std::move(matrix))](const Table& share) {
    Table weights = x->shared.transposed_times(share);
    comm.reduce(Reduction::sum, weights.values());
    Table product = x->shared.times(weights);
    for (Index i = 0; i < share.rows(); ++i) {
      for (Index j = 0; j < share.columns(); ++j) product(i, j) += x->diagonal[i] * share(i, j);
    }
    return product;
  };
}

}  // namespace gramtile
