// bare_pdpotrf ORDER BLOCK: prints the seconds that pdpotrf alone takes on a lower triangle, on a
// 1×ranks grid. It shares no code with gramtile, whose `fit` is measured against it.
#include <mpi.h>

#include <array>
#include <cstdio>
#include <string>
#include <vector>

// NOLINTBEGIN(readability-identifier-naming)
extern "C" {
int Csys2blacs_handle(MPI_Comm comm);
void Cblacs_gridinit(int* context, const char* order, int rows, int columns);
void pdpotrf_(const char* uplo, const int* n, double* a, const int* ia, const int* ja,
              const int* desca, int* info, std::size_t);
}
// NOLINTEND(readability-identifier-naming)

int main(int argc, char** argv) {
  if (argc != 3) return 2;
  MPI_Init(&argc, &argv);
  const int n = std::stoi(argv[1]);
  const int block = std::stoi(argv[2]);
  int rank = 0;
  int ranks = 1;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  int context = Csys2blacs_handle(MPI_COMM_WORLD);
  Cblacs_gridinit(&context, "Row", 1, ranks);

  // Diagonally dominant, and so positive definite.
  std::vector<double> matrix;
  matrix.reserve(static_cast<std::size_t>(n) * (n / ranks + block));
  for (int column = 0; column < n; ++column) {
    if (column / block % ranks != rank) continue;
    for (int row = 0; row < n; ++row)
      matrix.push_back(row == column ? n : 1.0 / (1 + (row + column) % 7));
  }

  const std::array descriptor{1, context, n, n, block, block, 0, 0, n};
  const int first = 1;
  int info = 0;
  MPI_Barrier(MPI_COMM_WORLD);
  const double start = MPI_Wtime();
  pdpotrf_("L", &n, matrix.data(), &first, &first, descriptor.data(), &info, 1);
  MPI_Barrier(MPI_COMM_WORLD);
  if (rank == 0) std::printf("%.3f\n", MPI_Wtime() - start);
  MPI_Finalize();
  return info == 0 ? 0 : 1;
}
