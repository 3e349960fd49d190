// The BLACS and ScaLAPACK routines that this layer calls. Integers are 32-bit, and each character
// argument has a hidden length at the end, as gfortran passes it.
#pragma once

#include <cstddef>

#include "parallel/raw_handle.hpp"

// NOLINTBEGIN(readability-identifier-naming)
extern "C" {

int Csys2blacs_handle(MPI_Comm comm);
void Cfree_blacs_system_handle(int handle);
void Cblacs_gridinit(int* context, const char* order, int rows, int columns);
void Cblacs_gridexit(int context);

void pdpotrf_(const char* uplo, const int* n, double* a, const int* ia, const int* ja,
              const int* desca, int* info, std::size_t);

void pdpotrs_(const char* uplo, const int* n, const int* nrhs, const double* a, const int* ia,
              const int* ja, const int* desca, double* b, const int* ib, const int* jb,
              const int* descb, int* info, std::size_t);

void pspotrf_(const char* uplo, const int* n, float* a, const int* ia, const int* ja,
              const int* desca, int* info, std::size_t);

void pspotrs_(const char* uplo, const int* n, const int* nrhs, const float* a, const int* ia,
              const int* ja, const int* desca, float* b, const int* ib, const int* jb,
              const int* descb, int* info, std::size_t);

void pdpotri_(const char* uplo, const int* n, double* a, const int* ia, const int* ja,
              const int* desca, int* info, std::size_t);

// These three are written in C, and take no lengths.
void pdtrsv_(const char* uplo, const char* trans, const char* diag, const int* n, const double* a,
             const int* ia, const int* ja, const int* desca, double* x, const int* ix,
             const int* jx, const int* descx, const int* incx);

void pstrsv_(const char* uplo, const char* trans, const char* diag, const int* n, const float* a,
             const int* ia, const int* ja, const int* desca, float* x, const int* ix, const int* jx,
             const int* descx, const int* incx);

void pdtrsm_(const char* side, const char* uplo, const char* trans, const char* diag, const int* m,
             const int* n, const double* alpha, const double* a, const int* ia, const int* ja,
             const int* desca, double* b, const int* ib, const int* jb, const int* descb);

void pdsyevd_(const char* jobz, const char* uplo, const int* n, double* a, const int* ia,
              const int* ja, const int* desca, double* w, double* z, const int* iz, const int* jz,
              const int* descz, double* work, const int* lwork, int* iwork, const int* liwork,
              int* info, std::size_t, std::size_t);

void pdsyevx_(const char* jobz, const char* range, const char* uplo, const int* n, double* a,
              const int* ia, const int* ja, const int* desca, const double* vl, const double* vu,
              const int* il, const int* iu, const double* abstol, int* m, int* nz, double* w,
              const double* orfac, double* z, const int* iz, const int* jz, const int* descz,
              double* work, const int* lwork, int* iwork, const int* liwork, int* ifail,
              int* iclustr, double* gap, int* info, std::size_t, std::size_t, std::size_t);
}
// NOLINTEND(readability-identifier-naming)

namespace gramtile {

/// Fortran's first row or column, with an address to pass.
inline constexpr int kFirst = 1;

}  // namespace gramtile
