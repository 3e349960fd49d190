// Tall tables of which each rank holds some rows.
#pragma once

#include "linalg/dense.hpp"
#include "parallel/communicator.hpp"

namespace gramtile {

/// All rows, on every rank. Collective, as are the others that take a communicator.
Table whole_table(const Communicator& comm, const Table& share);
/// Some rows of a table with so many columns, whose `values` lie row by row.
Table rows_of(std::span<const double> values, Index columns, Range rows);

std::vector<double> column_sums(const Communicator& comm, const Table& share);
/// The dot product of each column of `a` with the same one of `b`.
std::vector<double> column_dots(const Communicator& comm, const Table& a, const Table& b);
/// Subtracts each column's mean over all `n` rows, and returns the means.
std::vector<double> centre_columns(const Communicator& comm, Index n, Table& share);
/// aᵀ·b
Table inner_products(const Communicator& comm, const Operand& a, const Operand& b);

/// Adds to each column of `sum` that of `term`, times its factor.
void add_scaled_columns(Table& sum, const Table& term, std::span<const double> factors);
void scale_rows(Table& table, std::span<const double> factors);

/// All eigenpairs of a small matrix that every rank has, with the same bits on all.
Eigenpairs shared_eigenpairs(const Communicator& comm, const Table& matrix);
/// V·Λ^(−1/2), for the eigenpairs of a small Gram matrix whose values are above `floor`.
Table whitening(const Communicator& comm, const Table& gram, double floor);

}  // namespace gramtile
