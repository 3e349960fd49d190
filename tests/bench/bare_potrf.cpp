// bare_potrf pdpotrf|pspotrf ORDER BLOCK: prints the seconds that this routine alone takes on a
// lower triangle, on a 1×ranks grid. It shares no code with gramtile, whose `fit` is measured
// against it.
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
void pspotrf_(const char* uplo, const int* n, float* a, const int* ia, const int* ja,
              const int* desca, int* info, std::size_t);
}
// NOLINTEND(readability-identifier-naming)

template <class T, class Routine>
int time_routine(Routine routine, int n, int block) {
  int rank = 0;
  int ranks = 1;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  int context = Csys2blacs_handle(MPI_COMM_WORLD);
  Cblacs_gridinit(&context, "Row", 1, ranks);

  // Diagonally dominant, and so positive definite.
  std::vector<T> matrix;
  matrix.reserve(static_cast<std::size_t>(n) * (n / ranks + block));
  for (int column = 0; column < n; ++column) {
    if (column / block % ranks != rank) continue;
    for (int row = 0; row < n; ++row)
      matrix.push_back(static_cast<T>(row == column ? n : 1.0 / (1 + (row + column) % 7)));
  }

  const std::array descriptor{1, context, n, n, block, block, 0, 0, n};
  const int first = 1;
  int info = 0;
  MPI_Barrier(MPI_COMM_WORLD);
  const double start = MPI_Wtime();
  routine("L", &n, matrix.data(), &first, &first, descriptor.data(), &info, 1);
  MPI_Barrier(MPI_COMM_WORLD);
  if (rank == 0) std::printf("%.3f\n", MPI_Wtime() - start);
  return info;
}

int main(int argc, char** argv) {
  if (argc != 4) return 2;
  MPI_Init(&argc, &argv);
  const int n = std::stoi(argv[2]);
  const int block = std::stoi(argv[3]);
  const int info = std::string(argv[1]) == "pspotrf" ? time_routine<float>(pspotrf_, n, block)
                                                     : time_routine<double>(pdpotrf_, n, block);
  MPI_Finalize();
  return info == 0 ? 0 : 1;
}
