#include "gramtile/cli/program.hpp"

int main(int argc, char** argv) { return gramtile::run_program(argc, argv); }
