#include "linalg/shares.hpp"

#include <cmath>

namespace gramtile {

Table whole_table(const Communicator& comm, const Table& share) {
  return {comm.sum(share.rows()), share.columns(), comm.concatenate(share.values())};
}

Table rows_of(std::span<const double> values, Index columns, Range rows) {
  const auto part = slice(values, {rows.begin * columns, rows.end * columns});
  return {rows.size(), columns, Buffer<double>(part.begin(), part.end())};
}

std::vector<double> column_sums(const Communicator& comm, const Table& share) {
  std::vector<double> sums(share.columns());
  for (Index j = 0; j < share.columns(); ++j) {
    double sum = 0;
    for (Index i = 0; i < share.rows(); ++i) sum += share(i, j);
    sums[j] = sum;
  }
  comm.reduce(Reduction::sum, sums);
  return sums;
}

std::vector<double> column_dots(const Communicator& comm, const Table& a, const Table& b) {
  std::vector<double> dots(a.columns());
  for (Index j = 0; j < a.columns(); ++j) {
    double dot = 0;
    for (Index i = 0; i < a.rows(); ++i) dot += a(i, j) * b(i, j);
    dots[j] = dot;
  }
  comm.reduce(Reduction::sum, dots);
  return dots;
}

std::vector<double> centre_columns(const Communicator& comm, Index n, Table& share) {
  std::vector<double> means = column_sums(comm, share);
  for (double& mean : means) mean /= static_cast<double>(n);
  for (Index i = 0; i < share.rows(); ++i) {
    for (Index j = 0; j < share.columns(); ++j) share(i, j) -= means[j];
  }
  return means;
}

Table inner_products(const Communicator& comm, const Operand& a, const Operand& b) {
  Table products = product_of(transposed(a), b);
  comm.reduce(Reduction::sum, products.values());
  return products;
}

void add_scaled_columns(Table& sum, const Table& term, std::span<const double> factors) {
  for (Index i = 0; i < sum.rows(); ++i) {
    for (Index j = 0; j < sum.columns(); ++j) sum(i, j) += factors[j] * term(i, j);
  }
}

void scale_rows(Table& table, std::span<const double> factors) {
  for (Index i = 0; i < table.rows(); ++i) {
    for (double& value : table.row(i)) value *= factors[i];
  }
}

Eigenpairs shared_eigenpairs(const Communicator& comm, const Table& matrix) {
  Eigenpairs pairs;
  comm.on_root([&] { pairs = local_eigenpairs(matrix, matrix.rows()); });
  comm.broadcast(pairs.values);
  comm.broadcast(pairs.vectors);
  return pairs;
}

Table whitening(const Communicator& comm, const Table& gram, double floor) {
  const Eigenpairs pairs = shared_eigenpairs(comm, gram);
  const Index kept = std::ranges::count_if(pairs.values, [&](double v) { return v > floor; });
  Table result = pairs.vectors.pick_columns(indices({0, kept}));
  for (Index i = 0; i < result.rows(); ++i) {
    for (Index j = 0; j < kept; ++j) result(i, j) /= std::sqrt(pairs.values[j]);
  }
  return result;
}

}  // namespace gramtile
