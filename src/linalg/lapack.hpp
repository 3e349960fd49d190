// The BLAS and LAPACK routines that this layer calls. BLAS picks its vector instructions at run
// time, which a header library cannot. Each character argument has a hidden length at the end.
#pragma once

#include <cstddef>

#include "core/index.hpp"

// NOLINTBEGIN(readability-identifier-naming)
extern "C" {

void dgemv_(const char* trans, const int* m, const int* n, const double* alpha, const double* a,
            const int* lda, const double* x, const int* incx, const double* beta, double* y,
            const int* incy, std::size_t);

void dgemm_(const char* transa, const char* transb, const int* m, const int* n, const int* k,
            const double* alpha, const double* a, const int* lda, const double* b, const int* ldb,
            const double* beta, double* c, const int* ldc, std::size_t, std::size_t);

void dsyrk_(const char* uplo, const char* trans, const int* n, const int* k, const double* alpha,
            const double* a, const int* lda, const double* beta, double* c, const int* ldc,
            std::size_t, std::size_t);

void dtrsv_(const char* uplo, const char* trans, const char* diag, const int* n, const double* a,
            const int* lda, double* x, const int* incx, std::size_t, std::size_t, std::size_t);

void dpotrf_(const char* uplo, const int* n, double* a, const int* lda, int* info, std::size_t);

void dsyevr_(const char* jobz, const char* range, const char* uplo, const int* n, double* a,
             const int* lda, const double* vl, const double* vu, const int* il, const int* iu,
             const double* abstol, int* m, double* w, double* z, const int* ldz, int* isuppz,
             double* work, const int* lwork, int* iwork, const int* liwork, int* info, std::size_t,
             std::size_t, std::size_t);
}
// NOLINTEND(readability-identifier-naming)

namespace gramtile {

/// A checked 32-bit argument for Fortran, which lives until the call returns.
class Int {
 public:
  explicit Int(Index value) : value_(narrow<int>(value)) {}
  operator const int*() const { return &value_; }  // NOLINT(google-explicit-constructor)

 private:
  int value_;
};

}  // namespace gramtile
